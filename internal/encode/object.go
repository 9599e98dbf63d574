package encode

import (
	"errors"
	"reflect"
	"slices"

	"github.com/briskgo/brisk/internal/layout"
)

// A field is a struct field and the way to it.
type field struct {
	*layout.Field
	hops   []layout.Hop // the embedded pointers that are still to be followed
	offset uintptr      // after the last of them
}

func locate(t reflect.Type, f *layout.Field) field {
	hops, offset := layout.Locate(t, f.Index)
	return field{f, hops, offset}
}

// filling is what is known, when compiling, about an object's members so far.
// It decides whether a comma is part of the next literal, or left to its lead.
type filling uint8

const (
	empty filling = iota
	perhapsEmpty
	filled
)

// object compiles the struct v.
func (c *compiler) object(v variant, offset uintptr) {
	s := c.Config.Struct(v.typ)
	if v.tag.Key != "" {
		s.NameTagField(v.tag.Key)
	}
	if slices.Contains(c.WholeStructs, v.typ) {
		for n := range s.Fields {
			s.Fields[n].OmitEmpty, s.Fields[n].OmitZero = false, false
		}
	}
	switch {
	case s.NeedsStandard, s.Refusal != "" && c.viaV2: // an option may allow the tag
		c.call(offset, leaveToStandard(v))
	case s.Refusal != "":
		c.call(offset, refuseValue(s.Culprit, errors.New(s.Refusal)))
	case s.Rest != nil:
		c.call(offset, c.planOpenStruct(v, &s).encode)
	default:
		state := c.openObject(v, &s, offset)
		if c.indented() && state != empty {
			c.setLead(leadNewline | leadClose)
		}
		c.text("}")
	}
}

// openObject compiles the opening brace and the fields of the struct v.
func (c *compiler) openObject(v variant, s *layout.Struct, offset uintptr) filling {
	fields := make([]field, 0, len(s.Fields))
	for i := range s.Fields {
		if !v.tag.Written || s.Fields[i].Name != v.tag.Key { // the tag takes its place
			fields = append(fields, locate(v.typ, &s.Fields[i]))
		}
	}
	c.code = slices.Grow(c.code, len(fields)+2)
	c.text("{")
	c.depth++
	state := empty
	if v.tag.Written {
		c.tagMember(v.tag)
		state = filled
	}
	state = c.fields(fields, offset, v, state)
	c.depth--
	return state
}

// fields compiles members of the struct owner, which lies at base.
func (c *compiler) fields(fields []field, base uintptr, owner variant, state filling) filling {
	for len(fields) > 0 {
		f := fields[0]
		if len(f.hops) == 0 {
			v := variant{typ: f.Type, format: f.Format, addressable: owner.addressable, borrowed: owner.borrowed, quoted: f.Quoted}
			state = c.field(f, v, base+f.offset, state)
			fields = fields[1:]
			continue
		}
		n := 1
		for n < len(fields) && len(fields[n].hops) > 0 && fields[n].hops[0] == f.hops[0] {
			n++
		}
		c.embedded(fields[:n], base, state)
		state = max(state, perhapsEmpty)
		fields = fields[n:]
	}
	return state
}

// embedded compiles the fields behind one embedded pointer into a program of their own.
func (c *compiler) embedded(fields []field, base uintptr, state filling) {
	hop := fields[0].hops[0]
	for i := range fields {
		fields[i].hops = fields[i].hops[1:]
	}
	inner := newCompiler(c.Engine, c.style, hop.Target.Size())
	inner.fields(fields, 0, variant{addressable: true}, state)
	d := new(details)
	d.target.program.Store(inner.finish())
	c.emit(opPointer, base+hop.Offset, d).traits = nilIsNothing
}

// field compiles one member, with the tests that may leave it out.
func (c *compiler) field(f field, v variant, offset uintptr, state filling) filling {
	key := c.quote(f.Name) + c.colon()
	body := func() {
		c.separator(state)
		c.text(key)
		c.value(v, offset)
	}

	omittable := false
	if f.OmitEmpty && c.OmitEmptyJSON && c.mayWriteEmpty(v) {
		body, omittable = c.dropIfEmpty(len(key), body), true
	}
	if f.OmitZero || c.OmitAllZeros {
		body, omittable = c.omitZero(v, offset, body), true
	}
	if f.OmitEmpty && c.canTestEmpty(v) {
		body, omittable = c.omitEmpty(v.typ, offset, body), true
	}
	body()
	if omittable {
		return max(state, perhapsEmpty)
	}
	return filled
}

// separator compiles what comes before a member's key.
func (c *compiler) separator(state filling) {
	switch {
	case c.indented() && state == empty:
		c.setLead(leadNewline)
	case c.indented():
		c.setLead(leadComma | leadNewline)
	case state == perhapsEmpty:
		c.setLead(leadComma)
	case state == filled:
		c.text(",")
	}
}
