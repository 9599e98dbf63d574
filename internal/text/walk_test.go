package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPointerAt(t *testing.T) {
	// The offset is that of the ^, which is not part of the document.
	for marked, want := range map[string]string{
		`^1`:                            "",
		`^[1]`:                          "",
		`[^1]`:                          "/0",
		`[1, [2, 3], ^[4]]`:             "/2",
		`[1, [2, ^3]]`:                  "/1/1",
		`{"a": {"b": 1}, "c": ^2}`:      "/c",
		`{"a": {"b": 1}, ^"c": 2}`:      "/c",
		`{"a": {"b": 1}, ^ "c": 2}`:     "",
		`{"a": [{"": {"~/\u00e9": ^0`:   "/a/0//~0~1é",
		`{"a": "b", "c": ["]", ^"d"]}`:  "/c/1",
		`{"long": {"x": 1, "y": 2}^ }`:  "/long",
		`{"a": [1, tru, 3, ^4]}`:        "/a/1",
		`{"a": {"cut^`:                  "/a",
		"{\"\xff\": ^1}":                "/\ufffd",
		`]]^`:                           "",
		strings.Repeat("[", 20e3) + "^": strings.Repeat("/0", 20e3),
	} {
		before, after, _ := strings.Cut(marked, "^")
		if got := PointerAt([]byte(before+after), len(before)); got != want {
			t.Errorf("%.40s: got %.40q, want %.40q", marked, got, want)
		}
	}
}

func TestValues(t *testing.T) {
	const document = `{"a": [1, "two", {}], "b": null, "c": nope, "d": 4}`
	var got []string
	for span, position := range Values([]byte(document)) {
		step, _ := position.Step()
		got = append(got, position.Path().Pointer()+" "+step+" "+document[span.Start:span.End])
	}
	want := []string{"  {", "/a a [", "/a/0 0 1", `/a/1 1 "two"`, "/a/2 2 {", "/b b null"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlaceDoesNotMindCuts(t *testing.T) {
	lastLine := strings.Repeat("aé€😀", 20)
	text := []byte("é\n\n" + lastLine)
	want := Place{Lines: 2, Characters: utf8.RuneCountInString(lastLine)}
	for cut := range text {
		if got := (Place{}).After(text[:cut]).After(text[cut:]); got != want {
			t.Fatalf("cut at %d: got %v, want %v", cut, got, want)
		}
	}
}
