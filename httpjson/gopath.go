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
	rest := strings.TrimPrefix(namespace, contentOf(t).Name())
	for rest != "" {
		t = contentOf(t)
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

// contentOf returns the type inside any pointers and Optionals.
func contentOf(t reflect.Type) reflect.Type {
	for {
		switch {
		case t.Kind() == reflect.Pointer:
			t = t.Elem()
		case layout.IsOptional(t):
			t = t.Field(0).Type
		default:
			return t
		}
	}
}

// jsonName returns the key of a field, or "" for one whose fields are promoted.
func (cfg *config) jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	switch {
	case name != "":
		return name
	case field.Anonymous && contentOf(field.Type).Kind() == reflect.Struct:
		return ""
	}
	if rename := bridge.PartsOf(cfg.codec).Records.Engine.Config.Rename; rename != nil {
		return rename(field.Name)
	}
	return field.Name
}
