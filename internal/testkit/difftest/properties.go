package difftest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"reflect"
	"strconv"
)

// Marshals is the property that a value of type t encodes alike, whether it is
// passed by value, by pointer or inside a container.
func Marshals(g *Gen, t reflect.Type) error {
	v, wrap := g.Value(t), pick(g, wrappers...)
	return shrinkValue(v, func() error { return Marshal(wrap(v)) })
}

// wrappers are the ways to hand over an addressable value. They differ in
// whether methods with pointer receivers can be reached.
var wrappers = []func(reflect.Value) any{
	reflect.Value.Interface,
	reflect.Value.Interface,
	func(v reflect.Value) any { return v.Addr().Interface() },
	func(v reflect.Value) any { return v.Addr().Interface() },
	func(v reflect.Value) any { return []any{v.Interface(), v.Addr().Interface()} },
	func(v reflect.Value) any {
		m := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), v.Type()))
		m.SetMapIndex(reflect.ValueOf("k"), v)
		return m.Interface()
	},
}

// Shapes returns the value that p points to in each form that [Marshals] uses.
func Shapes(p any) []any {
	var shapes []any
	for _, wrap := range wrappers {
		shapes = append(shapes, wrap(reflect.ValueOf(p).Elem()))
	}
	return shapes
}

// Unmarshals is the property that documents decode alike into a zero or filled
// value of type t.
func Unmarshals(g *Gen, t reflect.Type) error {
	return shrinkInput(g.target(t), g.documents(t), Unmarshal)
}

// documents draws one or more documents to decode into the same target.
func (g *Gen) documents(t reflect.Type) [][]byte {
	docs := [][]byte{g.Document(t)}
	for g.oneIn(4) {
		docs = append(docs, g.Document(t))
	}
	return docs
}

// Long is the property that a slice or map of t comes out alike both ways when
// it outgrows the engine's windows, buffers and scratch space.
func Long(g *Gen, t reflect.Type) error {
	long, data, target := g.long(t, json.Valid)
	stream := Script{Data: data, Reads: []int{1 + g.below(40_000)}, Calls: "DO", Target: target}
	return cmp.Or(Unmarshal(target, data), Stream(stream), Marshal(long.Interface()))
}

// long draws a slice or map of up to 128 KB, and a document of that size for a
// target of its kind. The document's elements are ones that accept passes.
func (g *Gen) long(t reflect.Type, accept func([]byte) bool) (long reflect.Value, data []byte, target Target) {
	docs, values := [][]byte{[]byte("null")}, []reflect.Value{g.Value(t)}
	for range 20 {
		doc := g.Document(t)
		if len(doc) < 2000 && accept(doc) {
			docs, values = append(docs, doc), append(values, g.Value(t))
		}
	}
	long, data = reflect.Zero(reflect.SliceOf(t)), []byte("[")
	if g.oneIn(3) {
		long, data = reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), t)), []byte("{")
	}
	for n, size := 0, 1000<<g.below(8); len(data) < size; n++ {
		key := strconv.Itoa(g.below(8*n + 1))
		if g.strict {
			key = strconv.Itoa(n)
		}
		if long.Kind() == reflect.Map {
			data = append(data, `"`+key+`":`...)
			long.SetMapIndex(reflect.ValueOf(key), pick(g, values...))
		} else {
			long = reflect.Append(long, pick(g, values...))
		}
		data = append(append(data, pick(g, docs...)...), ',')
	}
	data[len(data)-1] = data[0] + 2 // ']' and '}' follow their openers by two

	target = g.target(long.Type())
	if long.Kind() == reflect.Map && g.oneIn(2) {
		target.Type = reflect.MapOf(reflect.TypeFor[int](), t)
	}
	return long, data, target
}

// Formats is the property that a document for type t is validated, compacted,
// indented and escaped alike.
func Formats(g *Gen, t reflect.Type) error {
	data := g.Document(t)
	prefix, indent := g.indentation()
	return shrinkBytes(&data, func() error { return Text(data, prefix, indent) })
}

// Encodes is the property that an Encoder makes the same writes for a series
// of values of type t, under changing settings and with a writer that may fail.
func Encodes(g *Gen, t reflect.Type) error {
	steps := make([]encodeStep, 1+g.below(3))
	values := reflect.New(reflect.ArrayOf(len(steps), t)).Elem()
	for i := range steps {
		values.Index(i).Set(g.Value(t))
		steps[i] = encodeStep{value: values.Index(i), escapeHTML: g.oneIn(2), failWrite: g.oneIn(10)}
		if g.oneIn(3) {
			steps[i].prefix, steps[i].indent = g.indentation()
		}
	}
	return shrinkValue(values, func() error { return encodeAll(steps) })
}

// Decodes is the property that a Decoder answers a series of calls alike, on a
// stream of documents for type t.
func Decodes(g *Gen, t reflect.Type) error {
	s := g.stream(t)
	return shrinkBytes(&s.Data, func() error { return Stream(s) })
}

// stream draws a script with a few documents for type t, which may be cut short.
func (g *Gen) stream(t reflect.Type) Script {
	s := g.Script(t, nil)
	docs := make([][]byte, 1+g.below(3))
	for i := range docs {
		docs[i] = g.Document(t)
	}
	if g.oneIn(3) { // the usual way to stream a long array
		s.Data = append(append([]byte("["), bytes.Join(docs, []byte(pick(g, ",", " ,\n")))...), ']')
		s.Calls = "T" + s.Calls
	} else {
		s.Data = bytes.Join(docs, []byte(pick(g, "\n", "\n", " ", "", "\r\n\t")))
	}
	if s.End != io.EOF || g.oneIn(10) { //nolint:errorlint // the script holds the value itself
		s.Data = s.Data[:g.below(len(s.Data)+1)]
	}
	return s
}

func (g *Gen) target(t reflect.Type) Target {
	if g.oneIn(3) {
		return Target{Type: t, Seed: g.rand.Uint64()}
	}
	return Target{Type: t}
}

func (g *Gen) indentation() (prefix, indent string) {
	return pick(g, "", "", "", " ", "\t", ">>", "é"), pick(g, "", " ", "  ", "\t", "        ", "-.")
}
