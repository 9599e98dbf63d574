package decode

import (
	"cmp"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A union holds the types that an interface stands for. See [layout.Union].
type union struct {
	key      string
	cases    []unionCase
	byTag    map[string]*unionCase
	tags     []string
	fallback *unionCase
}

type unionCase struct {
	tag  string
	plan *plan // of the value to allocate

	// An interface is a word for the type and one for the value. That is a pointer
	// to what plan is for, unless the value is itself just one pointer.
	word   mem.Type // the first of them
	direct bool     // the value is one pointer, and goes in the second as it is
	copied bool     // a method has seen the value's address, so the interface gets a copy

	// opaque says that a user's function reads the object, and would not mind a second tag.
	opaque bool
}

func (e *Engine) planUnion(pl *plan, from layout.Union) {
	u := &union{key: from.Key, byTag: make(map[string]*unionCase), cases: make([]unionCase, len(from.Cases))}
	for n, c := range from.Cases {
		u.cases[n] = e.planCase(pl.typ, variant{typ: c.Type, tagKey: from.Key})
		u.cases[n].tag = c.Tag
		u.byTag[c.Tag] = &u.cases[n]
		u.tags = append(u.tags, c.Tag)
	}
	if from.Fallback != nil {
		u.fallback = new(e.planCase(pl.typ, variant{typ: from.Fallback, tagKey: from.Key, isFallback: true}))
	}
	pl.decode, pl.union = (*Decoder).union, u
}

// planCase plans the case v of the interface type iface.
func (e *Engine) planCase(iface reflect.Type, v variant) unionCase {
	holder := reflect.New(iface)
	holder.Elem().Set(reflect.Zero(v.typ))
	c := unionCase{word: mem.Get[mem.Type](holder.UnsafePointer())}
	isPointer := v.typ.Kind() == reflect.Pointer
	if isPointer {
		v.typ = v.typ.Elem()
	}
	c.plan = e.compile(v)
	e.survey(c.plan)
	c.direct = !isPointer && mem.PointerShaped(v.typ)
	c.copied = !isPointer && c.plan.pinned
	c.opaque = v.tagKey != "" && (c.plan.method != method.None || c.plan.parse != nil)
	return c
}

// addTag makes sure that a case's table has a field for the tag, so that the tag
// is predicted like any other member and is not an unknown one. A fallback that
// collects unknown members needs none, since it is written back with no tag added.
func (t *table) addTag(key string, collects bool) {
	for n := range t.fields {
		if t.fields[n].name == key {
			t.fields[n].anyCase = false // another spelling must not overwrite it
			return
		}
	}
	if collects {
		t.restTag = key
		return
	}
	skip := &plan{decode: (*Decoder).skipTag}
	t.fields = append(t.fields, field{name: key, plan: skip, own: skip})
}

func (d *Decoder) skipTag(_ *plan, _ unsafe.Pointer, i int) int {
	if _, end := d.tryPlainString(i); end != 0 {
		return end
	}
	return d.Skip(i)
}

// union decodes an object into an interface, as the type that its tag names.
// What the interface held is replaced.
func (d *Decoder) union(pl *plan, p unsafe.Pointer, i int) int {
	switch c := d.At(i); {
	case c == 'n':
		pl.value(p).SetZero()
		return d.Keyword(i)
	case c != '{':
		return d.refuse(reflect.TypeFor[map[string]any](), false, i, nil)
	}
	c := d.tryLeadingTag(pl.union, i)
	if c == nil {
		c, i = d.findCase(pl.union, i)
		if c == nil {
			return i
		}
	}
	if c.opaque {
		i = d.refuseSecondTag(pl.union.key, i)
		if i == wire.Failed {
			return i
		}
	}

	value := d.newValue(c.plan, i)
	i = c.plan.decode(d, c.plan, value, i)
	switch {
	case c.direct:
		value = mem.Get[unsafe.Pointer](value)
	case c.copied:
		pl.value(p).Set(c.plan.value(value))
		return i
	}
	mem.Set(p, mem.Join(c.word, value))
	return i
}

// tryLeadingTag is the quick attempt at findCase, for an object at i that starts
// with a known tag. It declines by returning nil.
func (d *Decoder) tryLeadingTag(u *union, i int) *unionCase {
	key, i := d.tryPlainString(d.SkipSpaceInWindow(i + 1))
	if i == 0 || string(key) != u.key {
		return nil
	}
	i = d.TryColon(i)
	if i == 0 {
		return nil
	}
	tag, i := d.tryPlainString(i)
	if i == 0 {
		return nil
	}
	const fewCases = 8
	if len(u.cases) > fewCases {
		return u.byTag[string(tag)]
	}
	for n := range u.cases {
		if u.cases[n].tag == string(tag) {
			return &u.cases[n]
		}
	}
	return nil
}

// findCase returns the case for the object at i, and a cursor for that object
// again. If there is none it notes the error, and returns the cursor to go on with.
func (d *Decoder) findCase(u *union, i int) (*unionCase, int) {
	if len(u.cases) == 0 && u.fallback != nil {
		return u.fallback, i
	}
	start := d.Offset(i)
	tag, ok := d.findTag(u.key, i)
	if !ok {
		return nil, wire.Failed
	}
	c := cmp.Or(u.caseFor(d.Data[tag.start:tag.end]), u.fallback)
	if c != nil {
		return c, d.Seek(start)
	}

	missing := tag == span{}
	r := failure.Record{Kind: failure.BadTag, Offset: tag.start, Cause: &failure.TagError{Key: u.key, Missing: missing, Choices: u.tags}}
	if missing {
		r.Offset = start
	}
	return nil, d.recordError(r, d.Skip(d.Seek(start)))
}

// caseFor returns the case that a tag's value names, or nil. The value is valid JSON, or empty.
func (u *union) caseFor(value []byte) *unionCase {
	if len(value) == 0 || value[0] != '"' {
		return nil
	}
	if text := mem.String(value[1 : len(value)-1]); vector.Plain(text) { // that spares a copy
		return u.byTag[text]
	}
	name, _ := wire.Unquote(value)
	return u.byTag[name]
}
