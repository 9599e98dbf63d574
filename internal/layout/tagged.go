package layout

import (
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/mem"
)

var tagged struct {
	sync.Mutex // held for Put
	Cache[bool]
}

// HasBriskTags reports whether v's type leads to a field with a brisk tag, other than
// through an interface. The standard packages would ignore those tags.
func HasBriskTags(v any) bool {
	if v == nil {
		return false
	}
	if known := tagged.Get(mem.TypeOf(v)); known != nil {
		return *known
	}
	found := leadsToBriskTag(reflect.TypeOf(v), make(map[reflect.Type]bool))
	tagged.Lock()
	defer tagged.Unlock()
	tagged.Put(mem.TypeOf(v), new(found))
	return found
}

func leadsToBriskTag(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch k := t.Kind(); {
	case IsOptional(t):
		return leadsToBriskTag(t.Field(0).Type, seen)
	case k == reflect.Struct:
		for field := range t.Fields() {
			counts := field.IsExported() || field.Anonymous
			if counts && (field.Tag.Get("brisk") != "" || leadsToBriskTag(field.Type, seen)) {
				return true
			}
		}
	case k == reflect.Pointer, k == reflect.Slice, k == reflect.Array, k == reflect.Map:
		return leadsToBriskTag(t.Elem(), seen)
	}
	return false
}
