package json

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/briskgo/brisk/internal/layout"
)

// Union has values of the interface type I read and written as tagged objects.
// The member named key is the tag, and cases gives an example of the type that
// each tag stands for:
//
//	json.Union("type", map[string]Shape{"circle": Circle{}, "rect": &Rect{}})
//
// The tag may stand anywhere in an object, and is written first. It need not be
// a field of the type, and becomes no entry of a map. A tag that is missing or
// unknown is an [ErrUnionTag], unless there is a [UnionFallback]; one that comes
// twice is an [ErrDuplicateKey].
//
// The tag is written wherever an interface holds a listed type, so for the argument
// of Marshal too, but not for a field or element of that type itself.
//
// Only the types of the examples count, and not their values. If several tags
// stand for one type, the first in alphabetical order is written.
//
// Union panics if I is no interface type, key is empty, or an example is nil.
func Union[I any](key string, cases map[string]I) Option {
	if key == "" {
		panic("json: a union needs a key for its tag")
	}
	var listed []layout.UnionCase
	for _, tag := range slices.Sorted(maps.Keys(cases)) {
		listed = append(listed, layout.UnionCase{Tag: tag, Type: caseType(cases[tag])})
	}
	return changeUnion[I](func(u *layout.Union) { u.Key, u.Cases = key, listed })
}

// UnionFallback has the [Union] for I decode an object whose tag is missing or
// unknown into the type of example. Values of that type are written as they are,
// so give it a field for the tag or for unknown members, or let it keep its whole text.
func UnionFallback[I any](example I) Option {
	fallback := caseType(example)
	return changeUnion[I](func(u *layout.Union) { u.Fallback = fallback })
}

func caseType[I any](example I) reflect.Type {
	t := reflect.TypeOf(example)
	if t == nil {
		panic(fmt.Sprintf("json: an example for the union %v is nil", reflect.TypeFor[I]()))
	}
	return t
}

func changeUnion[I any](change func(*layout.Union)) Option {
	iface := reflect.TypeFor[I]()
	if iface.Kind() != reflect.Interface {
		panic(fmt.Sprintf("json: a union needs an interface type, but has %v", iface))
	}
	return bothWays(func(c *layout.Config) {
		unions := make(map[reflect.Type]layout.Union) // the Codec that this one derives from keeps its own
		maps.Copy(unions, c.Unions)
		union := unions[iface]
		change(&union)
		unions[iface] = union
		c.Unions = unions
	})
}
