package encode

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/text"
)

// An openStruct is the plan for a struct that has a field for unknown members,
// the rest. That is a map or raw JSON, and its members follow the other fields.
type openStruct struct {
	fields *instr // writes the opening brace and the other fields
	rest   field
	plan   *mapPlan        // nil if the rest is raw JSON
	tag    layout.UnionTag // if that is written among the fields, the rest does not repeat it

	// Under json/v2's rules, a rest that is or may be at fault is left to the
	// standard package, with its struct, before any of that is written.
	byStandard encodeFunc
	taken      map[string]bool // the fields' names, folded; nil if duplicates are allowed

	// That package would ignore brisk tags, and so drop the rest. A struct with
	// those has these in place of byStandard.
	rawSite *site           // for a raw rest that has to be spelled anew
	names   map[string]bool // of the fields, which the rest must not repeat
}

func (c *compiler) planOpenStruct(v variant, s *layout.Struct) *openStruct {
	inner := newCompiler(c.Engine, c.style, v.typ.Size())
	inner.openObject(v, s, 0)
	o := &openStruct{fields: inner.finish(), rest: locate(v.typ, s.Rest), tag: v.tag}

	t := s.Rest.Type
	if t.Kind() == reflect.Pointer {
		o.rest.hops = append(o.rest.hops, layout.Hop{Offset: o.rest.offset})
		o.rest.offset, t = 0, t.Elem()
	}
	if t.Kind() == reflect.Map {
		o.plan = c.planMap(variant{typ: t, format: s.Rest.Format})
		o.plan.keys = keyPlan{}
	}
	switch {
	case !c.Config.V2:
	case layout.HasBriskTags(reflect.Zero(v.typ).Interface()):
		o.rawSite = newSite(variant{typ: t}, method.JSON)
	default:
		o.byStandard = leaveToStandard(v)
	}
	if c.RejectDuplicates {
		o.taken, o.names = make(map[string]bool), make(map[string]bool)
		for _, f := range s.Fields {
			o.taken[foldName(f.Name)] = true
			o.names[f.Name] = true
		}
	}
	return o
}

// foldName returns the same text for all names that some option takes to match.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
}

// isDoubtful reports whether json/v2 may refuse a key of the rest.
func (o *openStruct) isDoubtful(key string) bool {
	return isInvalidUTF8(key) || len(o.taken) > 0 && o.taken[foldName(key)]
}

// checksItself reports whether json/v2's rules hold, and the struct cannot be left to that package.
func (o *openStruct) checksItself() bool { return o.rawSite != nil }

// failIfRepeated fails if a key of the rest, which follows b, is the name of a field.
func (o *openStruct) failIfRepeated(e *Encoder, b []byte, keys iter.Seq[string]) []byte {
	for key := range keys {
		if o.names[key] {
			return e.fail(e.beginKey(b), fault{Record: failure.Record{Kind: failure.DuplicateKey, Name: strings.Clone(key)}})
		}
	}
	return b
}

// encode is the encodeFunc for the struct.
func (o *openStruct) encode(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	rest := p
	for _, hop := range o.rest.hops {
		rest = *(*unsafe.Pointer)(unsafe.Add(rest, hop.Offset))
		if rest == nil {
			return e.closeObject(e.run(b, o.fields, p, 1))
		}
	}
	rest = unsafe.Add(rest, o.rest.offset)
	if o.plan != nil {
		return o.encodeWithMap(e, b, p, *(*unsafe.Pointer)(rest))
	}
	return o.encodeWithRaw(e, b, p, *(*[]byte)(rest))
}

// closeObject ends the object that opens at e.level, which may be empty.
func (e *Encoder) closeObject(b []byte) []byte {
	if e.failed() {
		return b
	}
	if e.style&Indented != 0 {
		b = e.appendLead(b, leadNewline|leadClose, 0)
	}
	return append(b, '}')
}

func (o *openStruct) encodeWithMap(e *Encoder, b []byte, p, m unsafe.Pointer) []byte {
	if mapLen(m) == 0 {
		return e.closeObject(e.run(b, o.fields, p, 1))
	}
	g := e.takeGathering(o.plan)
	o.plan.gather(e, g, m)
	if o.tag.Written {
		g.dropKey(o.tag.Key)
	}
	if o.byStandard != nil && slices.ContainsFunc(g.names, o.isDoubtful) {
		b = o.byStandard(e, b, p)
	} else {
		b = e.run(b, o.fields, p, 1)
		if o.checksItself() && !e.failed() {
			b = o.failIfRepeated(e, b, slices.Values(g.names))
		}
		if !e.failed() && len(g.entries) > 0 {
			b = o.plan.appendEntries(e, e.appendLead(b, leadComma, 0), g, m)
		}
		b = e.closeObject(b)
	}
	e.putGathering(g)
	return b
}

func (o *openStruct) encodeWithRaw(e *Encoder, b []byte, p unsafe.Pointer, raw []byte) []byte {
	if len(raw) == 0 {
		return e.closeObject(e.run(b, o.fields, p, 1))
	}
	// The rest is checked at the end of the output, and then set aside.
	start := len(b)
	b, ok := e.tryRaw(b, raw)
	if !ok && o.checksItself() {
		b = e.appendRawByStandard(b[:start], o.rawSite, raw)
		if e.failed() {
			return b
		}
		ok = true
	}
	ok = ok && b[start] == '{'
	if o.byStandard != nil && (!ok || o.hasDoubtfulKey(b[start:])) {
		return o.byStandard(e, b[:start], p)
	}
	if ok && o.tag.Written {
		b = e.dropMember(b, start, o.tag.Key)
	}
	var object []byte
	if ok {
		b = e.indentFrom(b, start)
		object = bytes.Clone(b[start:])
	}

	b = e.run(b[:start], o.fields, p, 1)
	if o.checksItself() && !e.failed() {
		b = o.failIfRepeated(e, b, keysOf(object))
	}
	switch {
	case e.failed():
		return b
	case !ok:
		return e.fail(b, fault{Record: failure.Record{Kind: failure.Reported, Cause: notAnObjectError(raw)}})
	case string(object) == "{}":
		return e.closeObject(b)
	}
	b = e.appendLead(e.reserve(b, len(object)), leadComma, 0)
	return append(b, object[len("{"):]...)
}

func (o *openStruct) hasDoubtfulKey(object []byte) bool {
	if len(o.taken) == 0 {
		return false
	}
	for key := range keysOf(object) {
		if o.isDoubtful(key) {
			return true
		}
	}
	return false
}

// keysOf yields the keys of a valid object, but not those within its values.
func keysOf(object []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, position := range text.Values(object) {
			if position.Depth() != 1 {
				continue
			}
			if key, _ := position.Step(); !yield(key) {
				return
			}
		}
	}
}

// notAnObjectError returns encoding/json's error for raw JSON that cannot hold members.
func notAnObjectError(raw []byte) error {
	if behavior.HasV2 {
		_, err := json.Marshal(struct {
			Rest json.RawMessage `json:",embed"`
		}{raw})
		if _, isRefusal := errors.AsType[*json.UnsupportedValueError](err); isRefusal {
			return err
		}
	}
	return &json.UnsupportedValueError{Str: "embedded raw value must be a JSON object"}
}
