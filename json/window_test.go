package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// TestEveryTokenAcrossTheWindow slides a document of all kinds of token, and
// broken copies of it, over the place where the scanner's 16 KiB window ends.
func TestEveryTokenAcrossTheWindow(t *testing.T) {
	t.Parallel()
	const window = 16 << 10
	type record struct {
		Text                                 string
		Numbers                              []int64
		Floats                               []float64
		Yes, No                              bool
		Nothing                              *int
		Any                                  any
		Raw                                  json.RawMessage
		AKeyThatIsLongerThanThirtyTwoLetters map[string][]byte
	}
	const valid = `{"Text":"a\n\\\"\u00e9\ud83d\ude00\ud83d é€😀` + "\xff" + `","Numbers":[1,22,333,4444,55555,-6,123456789012,0,8],` +
		`"Floats": [ -1.5e+10 , 0.12345678901234567 ],"Yes":true,"No":false,"Nothing":null,"skipped":{"\\":[true,"\u0041 \\",1.0]},` +
		`"Any":[{"k":"v"},[],12.5],"Raw":[1, "<\u2028>"],"AKeyThatIsLongerThanThirtyTwoLetters":{"\u006b":"AAEC"}}`
	docs := []string{valid}
	for _, change := range [][2]string{{"4444", "0444"}, {"false", "falsy"}, {`\u00e9`, `\u00g9`}, {"e+10", "e+"}, {"12.5", "12."}} {
		docs = append(docs, strings.Replace(valid, change[0], change[1], 1))
	}
	for _, doc := range docs {
		for inside := range len(doc) + 1 {
			data := []byte(strings.Repeat(" ", window-inside) + doc)
			var want, got, streamed record
			wantErr := stdjson.Unmarshal(data, &want)
			err, streamErr := json.Unmarshal(data, &got), json.NewDecoder(bytes.NewReader(data)).Decode(&streamed)
			if (err == nil) != (wantErr == nil) || (streamErr == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(streamed, want) {
				t.Fatalf("cut after %q:\ngot      %+v, %v\nstreamed %+v, %v\nwant     %+v, %v", doc[:inside], got, err, streamed, streamErr, want, wantErr)
			}
			var wantText, gotText bytes.Buffer
			_, _ = stdjson.Compact(&wantText, data), stdjson.Indent(&wantText, data, "", " ")
			_, _ = json.Compact(&gotText, data), json.Indent(&gotText, data, "", " ")
			if json.Valid(data) != (wantErr == nil) || gotText.String() != wantText.String() {
				t.Fatalf("cut after %q: Valid is %v, and laid out it is\n%s\nwant\n%s", doc[:inside], json.Valid(data), &gotText, &wantText)
			}
		}
	}
}

func TestBase64LongerThanTheWindow(t *testing.T) {
	half := strings.Repeat("QUJD", 5000)
	for _, middle := range []string{"", `QU\/D`, `\r\n`, "\r\n\r\n", "\x00AAA", "QQ==", "Q", `\"`} {
		for _, end := range []string{`"}`, `QQ=="}`, `QUI="}`, `QQ"}`, `","Data":"QQ=="}`, ``} {
			data := []byte(`{"Data":"` + half + middle + half + end)
			var got, want struct{ Data []byte }
			err, wantErr := json.Unmarshal(data, &got), stdjson.Unmarshal(data, &want)
			if !bytes.Equal(got.Data, want.Data) || reflect.TypeOf(err) != reflect.TypeOf(wantErr) {
				t.Errorf("with %q and %q: %d bytes, %v; want %d, %v", middle, end, len(got.Data), err, len(want.Data), wantErr)
			}
		}
	}
}

func TestFormattingInPlace(t *testing.T) {
	text := "[" + strings.Repeat(`"<a> text", 12345,`, 3000) + " 0]"
	for name, format := range map[string]func(*bytes.Buffer, []byte) error{
		"Compact":    json.Compact,
		"Indent":     func(b *bytes.Buffer, src []byte) error { return json.Indent(b, src, "", " ") },
		"HTMLEscape": func(b *bytes.Buffer, src []byte) error { json.HTMLEscape(b, src); return nil },
	} {
		var want bytes.Buffer
		must(t, format(&want, []byte(text)))
		src := append(make([]byte, 0, 4*len(text)), text...)
		got := bytes.NewBuffer(src[:0])
		if err := format(got, src); err != nil || got.String() != want.String() {
			t.Errorf("%s onto its own input: %v, or other bytes", name, err)
		}
	}
}

// TestDocumentsAndRecordsAcrossTheWindow does the same for the calls that encoding/json lacks.
func TestDocumentsAndRecordsAcrossTheWindow(t *testing.T) {
	t.Parallel()
	const window = 16 << 10
	const rest = `世 界","ké y" : [ "a \"😀\" b\\", -12.5e3, {"\u00e9 \ud83d\ude00": null} ], "z":"€ a b"}`
	strict := json.New(json.DisallowDuplicateKeys(), json.DisallowInvalidUTF8())
	for inside := range len(rest) + 1 {
		start := `{"pad":"` + strings.Repeat("é ", 100)
		data := []byte(start + strings.Repeat("x", window-inside-len(start)) + rest)
		checkParse(t, data)
		checkGet(t, data, "/ké y/2/é 😀")
		checkGet(t, data, "/z")
		checkEdits(t, data, json.Edit{Pointer: "/ké y/1", Delete: true}, json.Edit{Pointer: "/z", Value: json.RawMessage(data)})
		checkPatch(t, data, []byte(`[{"op":"copy","from":"/ké y","path":"/k"},{"op":"test","path":"","value":0}]`))
		checkPatch(t, []byte(`{}`), []byte(`[{"op":"add","path":"/k","value":`+string(data)+`}]`))
		checkMergePatch(t, data, data)
		checkMembers(t, data, bytes.NewReader(data))
		checkElements(t, data, "/ké y", bytes.NewReader(data))

		var want, got, inArena any
		arena := strict.NewArena()
		must(t, errors.Join(stdjson.Unmarshal(data, &want), strict.Unmarshal(data, &got), arena.Unmarshal(data, &inArena)))
		results := []any{got, inArena}
		for record, err := range json.Lines[any](bytes.NewReader(bytes.Repeat(append(data, '\n'), 2))) {
			must(t, err)
			results = append(results, record)
		}
		if !reflect.DeepEqual(results, []any{want, want, want, want}) {
			t.Fatalf("cut after %q: the values differ", rest[:inside])
		}
		arena.Release()
	}
}
