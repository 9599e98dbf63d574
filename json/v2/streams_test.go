//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	brisk "github.com/briskgo/brisk/json"
	json "github.com/briskgo/brisk/json/v2"
)

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func TestUnmarshalReadStopsAtBadSyntax(t *testing.T) {
	silent := readFunc(func([]byte) (int, error) {
		t.Error("it waits for more")
		return 0, io.EOF
	})
	read := 0
	endless := readFunc(func(p []byte) (int, error) {
		read += len(p)
		clear(p)
		return len(p), nil
	})
	for _, r := range []io.Reader{io.MultiReader(strings.NewReader(`{"A":1,"B":x`), silent), endless} {
		err := json.UnmarshalRead(r, new(struct{ A, B int }))
		if !errors.As(err, new(*jsontext.SyntacticError)) || read > 1<<20 {
			t.Errorf("got %v after %d bytes", err, read)
		}
	}
}

func TestUnmarshalReadOfAHugeDocument(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 70 MB")
	}
	element := `"` + strings.Repeat("x", 1e6) + `",`
	open := func() io.Reader {
		parts := []io.Reader{strings.NewReader(`{"A":1,"skipped":[`)}
		for range 70 {
			parts = append(parts, strings.NewReader(element))
		}
		return io.MultiReader(append(parts, strings.NewReader(`0],"B":2}`))...)
	}
	var got struct{ A, B int }
	if err := json.UnmarshalRead(open(), &got); err != nil || got.A != 1 || got.B != 2 {
		t.Errorf("got %v, %v", got, err)
	}
	var tagged struct {
		C int `brisk:"required"`
	}
	if err := json.UnmarshalRead(open(), &tagged); !errors.Is(err, brisk.ErrMissingField) {
		t.Errorf("with a brisk tag: got %v", err)
	}
}

func TestReadersErrorNeedNotRepeat(t *testing.T) {
	open := func() io.Reader { return iotest.TimeoutReader(strings.NewReader(`[1,`)) }
	if err := json.UnmarshalRead(open(), new([]int)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("UnmarshalRead: got %v", err)
	}
	if err := json.UnmarshalDecode(jsontext.NewDecoder(open()), new([]int)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("UnmarshalDecode: got %v", err)
	}
}

// A keptText holds on to the argument of its method.
type keptText []byte

func (k *keptText) UnmarshalJSON(data []byte) error {
	*k = data
	return nil
}

func TestMethodsMayKeepTheBytesOfAStream(t *testing.T) {
	var all [][]keptText
	dec := jsontext.NewDecoder(iotest.OneByteReader(strings.NewReader("[0] [1] [2]")))
	for n := range 3 {
		var read, decoded []keptText
		err := errors.Join(json.UnmarshalRead(strings.NewReader(fmt.Sprint([]int{n})), &read), json.UnmarshalDecode(dec, &decoded))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, read, decoded)
	}
	if got := fmt.Sprintf("%s", all); got != "[[0] [0] [1] [1] [2] [2]]" {
		t.Errorf("got %s", got)
	}
}

// A relay passes its coder's options on, which the standard package has marked as a method's.
type relay struct{ Values [][2]byte }

func (r *relay) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	if err != nil {
		return err
	}
	return json.Unmarshal(value, &r.Values, dec.Options())
}

func TestOptionsFromWithinAMethod(t *testing.T) {
	var got relay
	if err := stdv2.Unmarshal([]byte(`["AQI=","AwQ="]`), &got); err != nil || fmt.Sprint(got) != "{[[1 2] [3 4]]}" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBriskTagsHoldInShortValues(t *testing.T) {
	var got struct {
		ID int `brisk:"required"`
	}
	err := json.UnmarshalDecode(jsontext.NewDecoder(strings.NewReader(`{}`)), &got)
	if !errors.Is(err, brisk.ErrMissingField) {
		t.Errorf("got %v", err)
	}
}
