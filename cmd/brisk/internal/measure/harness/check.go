package harness

import (
	"bytes"
	std "encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/briskgo/brisk/json"
)

// A Verdict says whether a library's results equal encoding/json's.
type Verdict struct {
	Problem string // empty if they do
	Doc     int    // the index of the document with the problem
	// Line and Column place the problem within the document, or are 0.
	Line, Column int

	Zero     int // the number of documents that decode to the zero value
	Unsteady int // the number on which encoding/json differs from itself, so that nothing can be compared
}

// check compares a library with encoding/json. Checking that one finds the
// documents that do not fit the type.
func (w *Worker) check(name string) (v Verdict) {
	defer func() {
		if r := recover(); r != nil {
			v.Problem = fmt.Sprint("panic: ", r)
		}
	}()
	for i, doc := range w.docs {
		if v.Doc = i; name == Std {
			w.checkFit(doc, &v)
		} else if v.Problem = w.difference(name, doc); v.Problem != "" && w.difference(Std, doc) != "" {
			v.Problem = ""
			v.Unsteady++
		}
		if v.Problem != "" {
			break
		}
	}
	return v
}

func (w *Worker) checkFit(doc []byte, v *Verdict) {
	value := w.New()
	if err := std.Unmarshal(doc, value); err != nil {
		v.Problem = err.Error()
		if e := json.Explain(json.Unmarshal(doc, w.New()), doc, value); e != nil && e.Line > 0 {
			v.Problem, v.Line, v.Column = e.Message, e.Line, e.Column
			if e.Pointer != "" {
				v.Problem += fmt.Sprintf(" (at %q)", e.Pointer)
			}
		}
	} else if _, err := std.Marshal(value); err != nil {
		v.Problem = "the decoded value cannot be encoded: " + err.Error()
	} else if reflect.ValueOf(value).Elem().IsZero() {
		v.Zero++
	}
}

// difference says how a library differs from encoding/json on doc, if it does.
func (w *Worker) difference(name string, doc []byte) string {
	lib, input := libraries[name], slices.Clone(doc)
	got, want := w.New(), w.New()
	if err := std.Unmarshal(doc, want); err != nil {
		return "encoding/json fails to decode: " + err.Error()
	}
	if err := lib.Unmarshal(input, got); err != nil {
		return "fails to decode: " + err.Error()
	}
	clear(input) // a result must not point into it
	if !reflect.DeepEqual(got, want) {
		return "decodes to another value"
	}
	wantText, _ := std.Marshal(want)
	gotText, err := lib.Marshal(want)
	if err != nil {
		return "fails to encode: " + err.Error()
	}
	// A peer may spell an escape or a number in its own way.
	if !bytes.Equal(gotText, wantText) && (name == Brisk || !sameMeaning(gotText, wantText)) {
		return "encodes other JSON"
	}
	return ""
}

func sameMeaning(a, b []byte) bool {
	var x, y any
	return std.Unmarshal(a, &x) == nil && std.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
