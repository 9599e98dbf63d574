package gen

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/briskgo/brisk/gensupport"
)

// shapeNames holds the name of each Shape's constant, and of the method that decodes it.
var shapeNames = [...]string{
	gensupport.Other: "Other", gensupport.String: "String", gensupport.Int: "Int", gensupport.Bool: "Bool", gensupport.Slice: "Slice", gensupport.Nilable: "Nilable",
}

// decoder writes the function that decodes a struct with the given members.
func (w *writer) decoder(name string, members []member) {
	w.line("")
	w.line("func %s(d *$.Decoder, plan *$.Plan, p $.Pointer, i int) int {", name)
	w.line("o, step := $.Bound(plan), 0")
	w.line("if o == nil || !$.Enter(d, i) {")
	w.line("return plan.Run(d, p, i)")
	w.line("}")
	w.line("if i = $.Blank(d, i+1); %s {", w.differs(members[0].Name))
	w.line("step, i = o.First(d, p, i)")
	w.line("} else {")
	w.line("i += %d", len(keyText(members[0].Name)))
	w.line("}")
	w.line("for f, comma := (*[%d]$.DecodeField)(o.Fields), false; ; step, i = o.Next(d, p, step, i, comma) {", len(members))
	w.line("switch step {")
	for step, m := range members {
		w.line("case %d: // %q", step, m.Name)
		call := fmt.Sprintf("i, comma = f[%d].%s(d, p, i)", step, shapeNames[m.Shape])
		if step+1 == len(members) {
			w.line("%s", call)
			w.line("step = %d", step) // which spares saving it across the call
			break
		}
		w.line("if %s; !comma || %s {", call, w.differs(members[step+1].Name))
		w.line("step = %d", step)
		w.line("break")
		w.line("}")
		w.line("i += %d", len(keyText(members[step+1].Name)))
		w.line("fallthrough")
	}
	w.line("default:")
	w.line("return i")
	w.line("}")
	w.line("if !comma && $.Leave(d, i) {")
	w.line("return i + 1")
	w.line("}")
	w.line("}")
	w.line("}")
}

func keyText(name string) string { return `"` + name + `":` }

// differs returns a test that fails if the cursor i is at the key for a name.
// The name needs no escape, since Go 1.26 takes no other from a tag.
func (w *writer) differs(name string) string {
	text := keyText(name)
	var tests []string
	for at := 0; at < len(text); at += 8 {
		// The last word overlaps the one before, so that it needs no mask.
		from, load := max(min(at, len(text)-8), 0), w.support+".Word(d, i)"
		if from > 0 {
			load = fmt.Sprintf("%s.Word(d, i+%d)", w.support, from)
		}
		var word [8]byte
		unused := 64 - 8*copy(word[:], text[from:])
		if unused > 0 {
			load += fmt.Sprintf("<<%d", unused)
		}
		tests = append(tests, fmt.Sprintf("%s != %#x", load, binary.LittleEndian.Uint64(word[:])<<unused))
	}
	return strings.Join(tests, " || ")
}

// encoder writes the function that encodes a struct with the given members.
func (w *writer) encoder(name string, members []member) {
	w.line("")
	w.line("func %s(e *$.Encoder, b []byte, fields []$.EncodeField, p $.Pointer) []byte {", name)
	w.line("f := (*[%d]$.EncodeField)(fields)", len(members))
	for i, m := range members {
		if m.Shape == gensupport.Slice || m.Shape == gensupport.Nilable {
			m.Shape = gensupport.Other
		}
		if m.Omittable {
			w.line("if $.Present(&f[%d], p) {", i)
		}
		w.line("b = f[%d].%s(e, b, p) // %q", i, shapeNames[m.Shape], m.Name)
		if m.Omittable {
			w.line("}")
		}
	}
	w.line("return b")
	w.line("}")
}

type member = gensupport.Member
