package difftest

import (
	"bytes"
	std "encoding/json"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/json"
)

// library is the API under comparison.
type library struct {
	marshal       func(any) ([]byte, error)
	marshalIndent func(any, string, string) ([]byte, error)
	appendTo      func([]byte, any) ([]byte, error)
	unmarshal     func([]byte, any) error
	valid         func([]byte) bool
	compact       func(*bytes.Buffer, []byte) error
	indent        func(*bytes.Buffer, []byte, string, string) error
	htmlEscape    func(*bytes.Buffer, []byte)
	newEncoder    func(io.Writer) encoder
	newDecoder    func(io.Reader) decoder
}

var brisk = &library{
	json.Marshal, json.MarshalIndent, json.Append, json.Unmarshal,
	json.Valid, json.Compact, json.Indent, json.HTMLEscape,
	func(w io.Writer) encoder { return json.NewEncoder(w) },
	func(r io.Reader) decoder { return json.NewDecoder(r) },
}

var oracle = &library{
	std.Marshal, std.MarshalIndent, stdAppend, std.Unmarshal,
	std.Valid, std.Compact, std.Indent, std.HTMLEscape,
	func(w io.Writer) encoder { return std.NewEncoder(w) },
	func(r io.Reader) decoder { return std.NewDecoder(r) },
}

func stdAppend(dst []byte, v any) ([]byte, error) {
	b, err := std.Marshal(v)
	return append(dst, b...), err
}

// A transcript is what one library was seen to do.
type transcript struct {
	notes    []note
	panicked bool
	mayVary  bool // another run of the same calls may go otherwise
}

type note struct{ label, text string }

func (t *transcript) add(label, text string) { t.notes = append(t.notes, note{label, text}) }

// output notes the result of a call that makes bytes.
func (t *transcript) output(label string, b []byte, err error) {
	t.add(label+" error", describe(err))
	t.add(label, string(b))
}

// outcome notes the result of a call, or only that it failed.
func (t *transcript) outcome(result string, err error) {
	if err != nil {
		result = "an error"
	}
	t.add("the outcome", result)
}

func record[L any](lib L, calls func(L, *transcript)) (t transcript) {
	defer func() {
		if r := recover(); r != nil {
			t.panicked = true
			t.add("panic", fmt.Sprintf("panic: %v", r))
			_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			t.add("stack", clip("panic("+stack))
		}
	}()
	calls(lib, &t)
	return t
}

// compare makes the same calls on package json and on encoding/json.
func compare(calls func(*library, *transcript), input func() string) error {
	return compareOn(brisk, oracle, calls, input)
}

// retries is how often the oracle must repeat an answer before a different one counts as wrong.
const retries = 60

// compareOn makes the same calls on both libraries. If they differ, it reports
// the first difference under the description that input gives.
func compareOn[L any](subject, oracle L, calls func(L, *transcript), input func() string) error {
	want := record(oracle, calls)
	if want.panicked {
		return nil // there is no right answer
	}
	got := record(subject, calls)
	if slices.Equal(got.notes, want.notes) {
		return nil
	}
	for i := 0; want.mayVary && i < retries; i++ {
		if !slices.Equal(record(oracle, calls).notes, want.notes) {
			return nil
		}
	}
	i := 0
	for i < min(len(got.notes), len(want.notes))-1 && got.notes[i] == want.notes[i] {
		i++
	}
	gotText, wantText := excerpts(got.notes[i].text, want.notes[i].text)
	if got.panicked {
		gotText += "\n" + got.notes[len(got.notes)-1].text
	}
	return fmt.Errorf("%s\n%s differs\n  brisk: %s\n  std:   %s", input(), want.notes[i].label, gotText, wantText)
}

// excerpts cuts two texts down to the surroundings of their first difference.
func excerpts(a, b string) (string, string) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if skip := same - 150; skip > 50 {
		a, b = "..."+a[skip:], "..."+b[skip:]
	}
	return printable(clip(a)), printable(clip(b))
}

func clip(s string) string {
	const limit = 700
	if len(s) > limit {
		return fmt.Sprintf("%s... (%d bytes)", s[:limit], len(s))
	}
	return s
}

func printable(s string) string {
	if quoted := quote(strings.ReplaceAll(s, "`", "")); quoted[0] == '`' {
		return s
	}
	return quote(s)
}

// encodes notes that the calls encode v. The order in which they meet a map's
// members is left to chance, and so is, for one, which of two faults they report.
func (t *transcript) encodes(v any) { t.mayVary = t.mayVary || holds(reflect.ValueOf(v), isLongMap, 0) }

func isLongMap(v reflect.Value) bool { return v.Kind() == reflect.Map && v.Len() > 1 }

// holds reports whether v, or a value within it, is one that is wanted.
func holds(v reflect.Value, wanted func(reflect.Value) bool, depth int) bool {
	if depth > maxDumpDepth || !v.IsValid() {
		return false
	}
	if wanted(v) {
		return true
	}
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Struct:
		for _, f := range v.Fields() {
			parts = append(parts, f)
		}
	case reflect.Map, reflect.Slice, reflect.Array:
		if v.Kind() != reflect.Map && v.Type().Elem() == reflect.TypeFor[byte]() {
			return false // there can be many, and no caller wants one
		}
		for key, elem := range v.Seq2() {
			parts = append(parts, key, elem)
		}
	}
	return slices.ContainsFunc(parts, func(part reflect.Value) bool { return holds(part, wanted, depth+1) })
}

// Marshal compares Marshal, MarshalIndent and Append on v.
func Marshal(v any) error {
	return compare(func(lib *library, t *transcript) {
		t.encodes(v)
		first, err := lib.marshal(v)
		indented, indentErr := lib.marshalIndent(v, " ", "\t")
		t.output("Marshal", first, err) // after another call, which must not reuse its memory
		t.output("MarshalIndent", indented, indentErr)
		for _, room := range []int{0, len(first), len(first) + 200} {
			const head, fence = "head", "fence"
			block := []byte(head + strings.Repeat(" ", room) + fence)
			b, err := lib.appendTo(block[:len(head):len(head)+room], v)
			if err != nil {
				b = block[:len(head)]
			}
			t.output("Append", b, err)
			t.add("the memory past dst's capacity", string(block[len(head)+room:]))
		}
	}, func() string { return "value: " + clip(Dump(v)) })
}

// A Target describes a value to decode into, so that each library gets its own.
type Target struct {
	Type reflect.Type
	Seed uint64     // of its contents; 0 leaves it zero
	New  func() any // if set, makes the argument of Unmarshal instead
}

// Zero describes the zero value of T.
func Zero[T any]() Target { return Target{Type: reflect.TypeFor[T]()} }

// make returns the argument for Unmarshal and the pointers and maps within it.
func (t Target) make() (arg any, refs []reflect.Value) {
	switch {
	case t.New != nil:
		return t.New(), nil
	case t.Seed == 0:
		return reflect.New(t.Type).Interface(), nil
	}
	g := NewGen(t.Seed)
	arg = g.Value(t.Type).Addr().Interface()
	return arg, g.refs
}

func (t Target) String() string {
	arg, _ := t.make()
	return clip(Dump(arg))
}

// Unmarshal compares decoding each of docs in turn into one target. The input
// is overwritten before the target is looked at.
func Unmarshal(target Target, docs ...[]byte) error {
	return compare(func(lib *library, t *transcript) {
		t.unmarshalEach(lib.unmarshal, target, docs)
	}, func() string { return describeInput(target, docs) })
}

// unmarshalEach notes what decoding each of docs in turn does to one target.
func (t *transcript) unmarshalEach(unmarshal func([]byte, any) error, target Target, docs [][]byte) {
	arg, refs := target.make()
	for _, doc := range docs {
		input := slices.Clip(slices.Clone(doc))
		t.add("Unmarshal error", describe(unmarshal(input, arg)))
		t.add("the input afterwards", string(input))
		clear(input)
		t.add("the target", Dump(arg))
	}
	for _, ref := range refs {
		t.add("what an earlier pointer or map of the target now holds", dump(ref, 0))
	}
}

func describeInput(target Target, docs [][]byte) string {
	text := "target: " + target.String()
	for _, doc := range docs {
		text += "\ninput:  " + quote(clip(string(doc)))
	}
	return text
}

// Text compares Valid, Compact, Indent and HTMLEscape on data.
func Text(data []byte, prefix, indent string) error {
	if behavior.IndentSpoilsTrailingSpace && strings.Trim(prefix+indent, " \t") != "" {
		data = bytes.TrimRight(data, " \t\r\n")
		if indent == "" && bytes.Contains(data, []byte("\n ")) {
			indent = " "
		}
	}
	return compare(func(lib *library, t *transcript) {
		t.add("Valid", fmt.Sprint(lib.valid(data)))
		dst := bytes.NewBufferString("head")
		err := lib.compact(dst, data)
		t.output("Compact", dst.Bytes(), err)
		dst = bytes.NewBufferString("head")
		err = lib.indent(dst, data, prefix, indent)
		t.output("Indent", dst.Bytes(), err)
		dst = bytes.NewBufferString("head")
		lib.htmlEscape(dst, data)
		t.add("HTMLEscape", dst.String())
	}, func() string {
		return fmt.Sprintf("input: %s, prefix %q, indent %q", quote(clip(string(data))), prefix, indent)
	})
}
