package harness

import (
	"bytes"
	std "encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/briskgo/brisk/json"
)

// A Verdict says whether a library's results equal the standard one's.
type Verdict struct {
	Problem string // empty if they do
	Doc     int    // the index of the document with the problem
	// Line and Column place the problem within the document, or are 0.
	Line, Column int

	Zero     int // the number of documents that decode to the zero value
	Unsteady int // the number on which the standard library differs from itself, so that nothing can be compared
}

// check compares a library with its standard one. Checking that one finds the
// documents that do not fit the type.
func (w *Worker) check(name string) (v Verdict) {
	defer func() {
		if r := recover(); r != nil {
			v.Problem = fmt.Sprint("panic: ", r)
		}
	}()
	lib := libraries[name]
	standard := libraries[lib.Standard]
	for i, doc := range w.docs {
		v.Doc = i
		if name == lib.Standard {
			w.checkFit(name, doc, &v)
		} else {
			v.Problem = w.difference(lib, doc)
			if v.Problem != "" && w.difference(standard, doc) != "" {
				v.Problem = ""
				v.Unsteady++
			}
		}
		if v.Problem != "" {
			break
		}
	}
	return v
}

func (w *Worker) checkFit(name string, doc []byte, v *Verdict) {
	standard, value := libraries[name], w.New()
	if err := standard.Unmarshal(doc, value); err != nil {
		v.Problem = err.Error()
		if name == Std {
			w.explain(doc, v)
		}
		return
	}
	if _, err := standard.Marshal(value); err != nil {
		v.Problem = "the decoded value cannot be encoded: " + err.Error()
	} else if reflect.ValueOf(value).Elem().IsZero() {
		v.Zero++
	}
}

// explain gives the verdict on a document that does not fit its place, and plainer words.
// The errors of json/v2 have both already.
func (w *Worker) explain(doc []byte, v *Verdict) {
	value := w.New()
	e := json.Explain(json.Unmarshal(doc, value), doc, value)
	if e == nil || e.Line == 0 {
		return
	}
	v.Problem, v.Line, v.Column = e.Message, e.Line, e.Column
	if e.Pointer != "" {
		v.Problem += fmt.Sprintf(" (at %q)", e.Pointer)
	}
}

// difference says how a library differs from its standard one on doc, if it does.
func (w *Worker) difference(lib Library, doc []byte) string {
	if lib.Reset != nil {
		defer lib.Reset()
	}
	standard, input := libraries[lib.Standard], slices.Clone(doc)
	got, want := w.New(), w.New()
	if err := standard.Unmarshal(doc, want); err != nil {
		return lib.Standard + " fails to decode: " + err.Error()
	}
	if err := lib.Unmarshal(input, got); err != nil {
		return "fails to decode: " + err.Error()
	}
	clear(input) // a result must not point into it
	if !reflect.DeepEqual(got, want) {
		return "decodes to another value"
	}
	if lib.Marshal == nil {
		return ""
	}
	wantText, _ := standard.marshalSorted(want)
	gotText, err := lib.marshalSorted(want)
	if err != nil {
		return "fails to encode: " + err.Error()
	}
	if bytes.Equal(gotText, wantText) || lib.Peer && sameMeaning(gotText, wantText) {
		return ""
	}
	return "encodes other JSON"
}

func (lib Library) marshalSorted(v any) ([]byte, error) {
	if lib.MarshalSorted != nil {
		return lib.MarshalSorted(v)
	}
	return lib.Marshal(v)
}

func sameMeaning(a, b []byte) bool {
	var x, y any
	return std.Unmarshal(a, &x) == nil && std.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
