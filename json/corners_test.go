package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/pool/pooltest"
	"github.com/briskgo/brisk/json"
)

func TestEncodingErrorsHaveTheirPlace(t *testing.T) {
	deep := json.RawMessage(strings.Repeat("[", 10000) + strings.Repeat("]", 10000))
	for _, bad := range []any{
		json.RawMessage(""), json.RawMessage(`[1,}`), deep, json.Some(deep[:3]),
		map[any]int{1.5: 1}, map[bool]int{true: 1}, map[float64]int{math.NaN(): 1},
	} {
		v := struct {
			Before []any
			At     map[string]any
		}{[]any{"a \"[\" b\\", map[string]any{}, []any{1, []any{2}}}, map[string]any{"a/b": []any{true, bad}}}
		_, got := json.MarshalIndent(v, `"`, "[ ")
		_, want := std.MarshalIndent(v, `"`, "[ ")
		_, compactGot := json.Marshal(v)
		_, compactWant := std.Marshal(v)
		if _, optional := bad.(json.Optional[json.RawMessage]); optional { // encoding/json wraps its error once more
			if got == nil || compactGot == nil {
				t.Errorf("%T: no error", bad)
			}
		} else if !sameFailure(got, want) || !sameFailure(compactGot, compactWant) {
			t.Errorf("%T: got %.200v and %.200v, want %.200v and %.200v", bad, got, compactGot, want, compactWant)
		}
	}
}

func sameFailure(got, want error) bool {
	ours, _ := errors.AsType[*json.SyntaxError](got)
	theirs, _ := errors.AsType[*json.SyntaxError](want)
	return reflect.TypeOf(got) == reflect.TypeOf(want) && (!compat.V2 || fmt.Sprint(got) == fmt.Sprint(want) && reflect.DeepEqual(ours, theirs))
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

// A fuse panics at the value 2, and at 4 reads on from the Decoder that called it.
type fuse struct {
	digit byte
	dec   interface{ Decode(any) error }
}

func (f *fuse) UnmarshalJSON(data []byte) error {
	switch f.digit = data[0] - '0'; f.digit {
	case 2:
		panic("two")
	case 4:
		var next struct{ F byte }
		defer func() { f.digit = 10*f.digit + next.F }()
		return f.dec.Decode(&next)
	}
	return nil
}

func TestDecoderGoesOnAfterAPanic(t *testing.T) {
	const text = `{"F":1} {"F":2,"more":[1,2,3]} {"F":3} {"F":4} {"F":5} {"F":6}`
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		dec := json.NewDecoder(r)
		var got []string
		for range 6 {
			func() {
				defer func() {
					if p := recover(); p != nil {
						got = append(got, p.(string))
					}
				}()
				v := struct{ F fuse }{fuse{dec: dec}}
				if len(got) == 1 { // a zero target is decoded before all of the value has been read
					v.F.dec = nil
				}
				err := dec.Decode(&v)
				got = append(got, fmt.Sprint(v.F.digit, err))
			}()
		}
		if want := []string{"1 <nil>", "two", "3 <nil>", "45 <nil>", "6 <nil>", "0 EOF"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDecoderFailsAfterAPanicInABadValue(t *testing.T) {
	for _, text := range []string{`{"F":2,x}`, `{"F":2,`} {
		dec := json.NewDecoder(strings.NewReader(text))
		func() {
			defer func() { _ = recover() }()
			_ = dec.Decode(new(struct{ F fuse }))
		}()
		if err := dec.Decode(new(struct{ F fuse })); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestBadInputLeavesOtherFieldsAlone(t *testing.T) {
	type guarded struct {
		Name    string
		Ignored int `json:"-"`
		private int
	}
	var v struct {
		guarded
		List [1]guarded
	}
	meanwhile := guarded{Ignored: 1, private: 2}
	r := io.MultiReader(strings.NewReader(`{"Name":"a","List":[{"Name":"b"}]`), readerFunc(func([]byte) (int, error) {
		v.Ignored, v.private, v.List[0].Ignored, v.List[0].private = 1, 2, 1, 2
		return 0, io.EOF
	}))
	if err := json.NewDecoder(r).Decode(&v); err == nil || v.guarded != meanwhile || v.List[0] != meanwhile {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestDroppedDecodersLoseLittle(t *testing.T) {
	pooltest.NeedReuse(t)
	for name, use := range map[string]func(*json.Decoder){
		"one token": func(d *json.Decoder) { _, _ = d.Token() },
		"one value": func(d *json.Decoder) { _, _ = d.Token(); _ = d.Decode(new(int)) },
		"an error":  func(d *json.Decoder) { _ = d.Decode(new(int)); _ = d.Decode(new(int)) },
		"no closer": func(d *json.Decoder) {
			for _, _ = d.Token(); d.More() && d.Decode(new(int)) == nil; {
				continue
			}
		},
	} {
		text := "[1,2,3,4,5,6,7,8,9]\n"
		if name == "an error" {
			text += "this is no JSON at all"
		}
		const runs = 100
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range runs {
			use(json.NewDecoder(strings.NewReader(text)))
		}
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / runs; each > 20<<10 && !pool.Poisoning {
			t.Errorf("%s: %d bytes for each Decoder", name, each)
		}
	}
}

func TestPartsOfBadScalarsAreNoValues(t *testing.T) {
	for _, bad := range []string{`12`, `012]`, `1.5.5]`, `0x1F]`, `truex]`, `2024-01-02]`} {
		if v, err := json.Get([]byte("["+bad), "/0"); err == nil {
			t.Errorf("Get makes %s of %s", v, bad)
		}
		for v, err := range json.Elements[any](strings.NewReader("["+bad), "") {
			if err == nil {
				t.Errorf("Elements makes %v of %s", v, bad)
			}
		}
	}
	if v, err := json.GetAs[int]([]byte("\ufeff[7]"), "/0"); v != 7 || err != nil {
		t.Errorf("after a byte-order mark: %v, %v", v, err)
	}
}

func TestFuncsAndInterfaces(t *testing.T) {
	c := json.New(
		json.EncodeFunc(func(b []byte, _ map[string]any) ([]byte, error) { return append(b, `"map"`...), nil }),
		json.EncodeFunc(func(b []byte, _ []any) ([]byte, error) { return append(b, `"list"`...), nil }),
		json.EncodeFunc(func(b []byte, err error) ([]byte, error) { return json.Append(b, err.Error()) }),
		json.DecodeFunc(func([]byte) (map[string]any, error) { return nil, io.EOF }),
		json.DecodeFunc(func([]byte) ([]any, error) { return nil, io.EOF }),
	)
	got, err := c.Marshal(struct {
		A, B any
		C, D error
	}{map[string]any{"a": 1}, []any{1}, io.EOF, nil})
	if want := `{"A":"map","B":"list","C":"EOF","D":null}`; string(got) != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	var v any
	if err := c.Unmarshal([]byte(`{"a":[1]}`), &v); err != nil || fmt.Sprint(v) != "map[a:[1]]" {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestTokenRefusesInvalidUTF8(t *testing.T) {
	dec := json.New(json.DisallowInvalidUTF8()).NewDecoder(strings.NewReader("\"\xff\" \"\ufffd\""))
	_, bad := dec.Token()
	if good, err := dec.Token(); !errors.Is(bad, json.ErrInvalidUTF8) || good != "\ufffd" || err != nil {
		t.Errorf("got %v, and then %q, %v", bad, good, err)
	}
}

func TestSpaceBeforeColons(t *testing.T) {
	type row struct {
		ID                             int
		Name                           string
		AKeyThatFillsAllOfTheFourWords bool
	}
	const spaced, plain = `{"ID" : 1, "name" :"a", "AKeyThatFillsAllOfTheFourWords" : true},`, `{"ID":2,"Name"  : "b"},`
	for _, text := range []string{spaced + spaced + plain + spaced + `{}`, spaced + `{"ID" ; 1}`, spaced + `{"ID" :}`} {
		var got, want []row
		err, wantErr := json.Unmarshal([]byte("["+text+"]"), &got), std.Unmarshal([]byte("["+text+"]"), &want)
		if !slices.Equal(got, want) || !sameFailure(err, wantErr) {
			t.Errorf("%s: got %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	}
}

// A caller runs onDecode where it is decoded.
type caller struct{}

var onDecode func()

func (*caller) UnmarshalJSON([]byte) error {
	onDecode()
	return nil
}

func TestMethodsSeeTheirValueAsRead(t *testing.T) {
	dec := json.NewDecoder(io.MultiReader(strings.NewReader(`"a"`), strings.NewReader(" 1 "), strings.NewReader(" 2 "), strings.NewReader(" 3 ")))
	var got []int64
	onDecode = func() { got = append(got, dec.InputOffset()) }
	must(t, dec.Decode(new(*caller)))
	for n := int64(0); dec.Decode(&n) == nil; {
		got = append(got, n)
	}
	if want := []int64{3, 1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadRawValuesAtTheDepthLimit(t *testing.T) {
	for _, depth := range []int{9999, 10000, 10001} {
		for _, raw := range []string{"[", "[]", "1]", ""} {
			var v any = json.RawMessage(raw)
			for range depth {
				v = []any{v}
			}
			_, got := json.Marshal(v)
			if _, want := std.Marshal(v); !sameFailure(got, want) {
				t.Errorf("%q at depth %d: got %.200v, want %.200v", raw, depth, got, want)
			}
		}
	}
}
