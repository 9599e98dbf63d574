package encode

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// A unionPlan holds the programs for the cases of one union.
type unionPlan struct {
	layout.Union
	typ  reflect.Type // the interface
	mu   sync.Mutex   // for held.Put
	held layout.Cache[heldType]
}

// heldType returns how to write v, which is not nil, or nil if its type is not of the union.
func (u *unionPlan) heldType(e *Encoder, v any) *heldType {
	if held := u.held.Get(mem.TypeOf(v)); held != nil {
		return held
	}
	t := reflect.TypeOf(v)
	tag, ok := u.TagFor(t)
	if !ok {
		return nil
	}
	held := e.newHeldType(variant{typ: t, tag: tag})
	u.mu.Lock()
	defer u.mu.Unlock()
	u.held.Put(mem.TypeOf(v), held)
	return held
}

func (u *unionPlan) unlisted(v any) fault {
	reason := fmt.Errorf("%T is not among the types of the union %v", v, u.typ)
	return fault{Record: failure.Record{Kind: failure.UnsupportedValue, Type: reflect.TypeOf(v), Cause: reason}}
}

// tagMember compiles the tag as the first member of the object that has just opened.
func (c *compiler) tagMember(tag layout.UnionTag) {
	c.separator(empty)
	c.text(c.quote(tag.Key) + c.colon() + c.quote(tag.Value))
}

// takesTag reports whether the tag of v can be compiled with its own members.
// If not, it is added to the finished text.
func (c *compiler) takesTag(v variant) bool {
	if c.conversion(v) != nil || layout.IsOptional(v.typ) {
		return false
	}
	switch v.typ.Kind() {
	case reflect.Struct:
		return !c.Config.Struct(v.typ).NeedsStandard
	case reflect.Map:
		return !refusesKeys(v.typ)
	}
	return v.typ.Kind() == reflect.Pointer
}

// planTaggedMap plans a map in a union, as a struct that has only the tag, and the map as its rest.
func (c *compiler) planTaggedMap(v variant) *openStruct {
	inner := newCompiler(c.Engine, c.style, v.typ.Size())
	inner.openObject(v, new(layout.Struct), 0)
	return &openStruct{fields: inner.finish(), plan: c.planMap(v), tag: v.tag}
}

// addTag returns a function that writes v without its tag, and then puts that in.
func (c *compiler) addTag(v variant) encodeFunc {
	tag := v.tag
	opening := "{" + c.quote(tag.Key) + ":" + c.quote(tag.Value)
	v.tag = layout.UnionTag{}
	untagged := &link{variant: v}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		start := len(b)
		b = e.run(b, e.follow(untagged), p, 1)
		if e.failed() || string(b[start:]) == "null" {
			return b
		}
		if b[start] != '{' {
			reason := fmt.Errorf("%v is in a union, so it must be written as an object", v.typ)
			return e.fail(b[:start], fault{Record: failure.Record{Kind: failure.UnsupportedValue, Type: v.typ, Cause: reason}})
		}
		object := append(e.scratch(), b[start:]...)
		if e.style&Indented != 0 {
			object = e.unindent(object, e.level)
		}
		b = append(e.reserve(b[:start], len(opening)+len(object)), opening...)
		b = appendOtherMembers(b, object, tag.Key)
		return e.indentFrom(append(b, '}'), start)
	}
}

// dropMember takes the members with a key out of the valid and compact object that b has from start on.
func (e *Encoder) dropMember(b []byte, start int, key string) []byte {
	object := append(e.scratch(), b[start:]...)
	b = appendOtherMembers(b[:start], object, key)
	if len(b) == start {
		return append(b, "{}"...)
	}
	b[start] = '{' // in place of the first comma
	return append(b, '}')
}

// appendOtherMembers appends, each after a comma, those members of a valid and
// compact object that do not have the given key.
func appendOtherMembers(b, object []byte, key string) []byte {
	s := wire.Borrow(object)
	defer s.Return()
	for start := len("{"); start < len(object)-len("}"); {
		name, i := s.String(s.Seek(start))
		keep := string(name) != key
		end := s.Offset(s.Skip(s.Seek(s.Offset(i) + len(":"))))
		if keep {
			b = append(b, ',')
			b = append(b, object[start:end]...)
		}
		start = end + len(",")
	}
	return b
}
