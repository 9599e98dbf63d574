package json_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/json"
)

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

func TestTokenRefusesInvalidUTF8(t *testing.T) {
	dec := json.New(json.DisallowInvalidUTF8()).NewDecoder(strings.NewReader("\"\xff\" \"\ufffd\""))
	_, bad := dec.Token()
	if good, err := dec.Token(); !errors.Is(bad, json.ErrInvalidUTF8) || good != "\ufffd" || err != nil {
		t.Errorf("got %v, and then %q, %v", bad, good, err)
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
