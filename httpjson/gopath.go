package httpjson

import (
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/text"
)

// pointerTo turns a path of Go names in a value of type t, such as
// "Order.Items[2].Count", into a JSON Pointer. Where the type does not tell how
// the path goes on, as in an interface, it points to the value around.
func (cfg *config) pointerTo(namespace string, t reflect.Type) string {
	var path text.Path
	rest := strings.TrimPrefix(namespace, layout.Content(t).Name())
	for rest != "" {
		t = layout.Content(t)
		var step string
		step, rest = cutGoStep(rest)
		switch t.Kind() {
		case reflect.Slice, reflect.Array, reflect.Map:
			path = append(path, step)
			t = t.Elem()
		case reflect.Struct:
			field, ok := t.FieldByName(step)
			if !ok {
				return path.Pointer()
			}
			if name := cfg.jsonName(field); name != "" {
				path = append(path, name)
			}
			t = field.Type
		default:
			return path.Pointer()
		}
	}
	return path.Pointer()
}

// cutGoStep cuts ".Name" or "[key]" from the start of a path.
func cutGoStep(path string) (step, rest string) {
	if inside, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inside, "]")
		return step, rest
	}
	path = strings.TrimPrefix(path, ".")
	end := strings.IndexAny(path, ".[")
	if end < 0 {
		return path, ""
	}
	return path[:end], path[end:]
}

// jsonName returns the key of a field, or "" for one whose fields are promoted.
func (cfg *config) jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	switch {
	case name != "":
		return name
	case field.Anonymous && layout.Content(field.Type).Kind() == reflect.Struct:
		return ""
	}
	if rename := bridge.PartsOf(cfg.codec).Records.Engine.Config.Rename; rename != nil {
		return rename(field.Name)
	}
	return field.Name
}
