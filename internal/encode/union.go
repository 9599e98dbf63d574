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

// A unionTag is the member that tells the type of a value in a tagged union.
type unionTag struct {
	present    bool
	key, value string
}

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
	tag, ok := u.tagFor(t)
	if !ok {
		return nil
	}
	held := e.newHeldType(variant{typ: t, tag: tag})
	u.mu.Lock()
	defer u.mu.Unlock()
	u.held.Put(mem.TypeOf(v), held)
	return held
}

// tagFor returns the tag for t. A type that is listed also stands for a pointer
// to it, and the other way round, unless that is listed itself.
func (u *unionPlan) tagFor(t reflect.Type) (tag unionTag, ok bool) {
	other := reflect.PointerTo(t)
	if t.Kind() == reflect.Pointer {
		other = t.Elem()
	}
	for _, candidate := range []reflect.Type{t, other} {
		for _, c := range u.Cases {
			if c.Type == candidate {
				return unionTag{true, u.Key, c.Tag}, true
			}
		}
		if candidate == u.Fallback {
			return unionTag{}, true
		}
	}
	return unionTag{}, false
}

func (u *unionPlan) unlisted(v any) fault {
	reason := fmt.Errorf("%T is not among the types of the union %v", v, u.typ)
	return fault{Record: failure.Record{Kind: failure.UnsupportedValue, Type: reflect.TypeOf(v), Cause: reason}}
}

// tagMember compiles the tag as the first member of the object that has just opened.
func (c *compiler) tagMember(tag unionTag) {
	c.separator(empty)
	c.text(c.quote(tag.key) + c.colon() + c.quote(tag.value))
}

// takesTag reports whether the tag of v can be compiled with its own members.
// If not, it is added to the finished text.
func (c *compiler) takesTag(v variant) bool {
	if c.conversion(v) != nil || layout.IsOptional(v.typ) {
		return false
	}
	if v.typ.Kind() == reflect.Struct {
		s := c.Config.Struct(v.typ)
		return s.Rest == nil && !s.NeedsStandard
	}
	return v.typ.Kind() == reflect.Pointer
}

// addTag returns a function that writes v without its tag, and then puts that in.
func (c *compiler) addTag(v variant) encodeFunc {
	tag := v.tag
	opening := "{" + c.quote(tag.key) + ":" + c.quote(tag.value)
	v.tag = unionTag{}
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
		b = appendOtherMembers(b, object, tag.key)
		return e.indentFrom(append(b, '}'), start)
	}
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
