package failure_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// scan returns the record of what is wrong with data.
func scan(data []byte) failure.Record {
	s := wire.Borrow(data)
	defer s.Return()
	s.AtEnd(s.Skip(s.SkipSpace(0)))
	return s.Failure
}

func TestSyntaxErrorsAreThoseOfTheWholeInput(t *testing.T) {
	const valid = ` { "list" : [ 1 , -2.5e+3 , true , null , "a\n\u00e9\ud83d\ude00é" , { } , [ ] ] , "b":{"c":false} } `
	inputs := []string{strings.Repeat("[", failure.MaxDepth+1), "[" + strings.Repeat("1", 100) + ".x]"}
	for at := range len(valid) {
		inputs = append(inputs, valid[:at])
		for _, stray := range []string{"x", ",", ":", "]", "}", `"`, `\`, "0", "\x01", "€", ""} {
			inputs = append(inputs, valid[:at]+stray+valid[at+1:])
		}
	}
	for _, input := range inputs {
		data := []byte(input)
		want, record := json.Unmarshal(data, new(any)), scan(data)
		if want == nil && record.Kind == failure.None {
			continue
		}
		if got := record.SyntaxError(data); !reflect.DeepEqual(got, want) {
			t.Errorf("%.120q: got %#v, want %#v", input, got, want)
		}
	}
}

func TestExcerptIsShort(t *testing.T) {
	data := []byte("[" + strings.Repeat(`"long",`, 1000) + "x" + strings.Repeat(`,"long"`, 1000) + "]")
	record := scan(data)
	if text, _ := record.Excerpt(data); len(text) > 32 {
		t.Errorf("the excerpt is %q", text)
	}
}

var errShared, errOther = errors.New("same"), errors.New("same")

func TestNotesTellInputsApart(t *testing.T) {
	shared, other := errShared, errOther
	first, second := []byte(`[1,"a"]`), []byte(`["b",1]`)
	failure.Remember(shared, failure.Record{Kind: failure.MethodFailed, Offset: 3, Cause: shared}, first)
	failure.Remember(shared, failure.Record{Kind: failure.MethodFailed, Offset: 1}, second)

	notes, _ := failure.NotesOn(shared)
	for input, offset := range map[string]int{string(first): 3, string(first) + "\n": 3, string(second): 1} {
		if r, ok := notes.About([]byte(input)); !ok || r.Offset != offset || r.Cause != nil {
			t.Errorf("%q: got %+v, %v", input, r, ok)
		}
	}
	if _, ok := notes.About([]byte(`["c",1]`)); ok {
		t.Error("a note is taken for one about another input")
	}
	if _, ok := failure.NotesOn(other); ok {
		t.Error("an error has the notes of another with the same text")
	}

	for range failure.KeptNotes - 1 {
		failure.Remember(other, failure.Record{}, first)
	}
	notes, _ = failure.NotesOn(shared)
	_, hasFirst := notes.About(first)
	_, hasSecond := notes.About(second)
	if hasFirst || !hasSecond {
		t.Error("the ring does not hold just the newest notes")
	}
}
