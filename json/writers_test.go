package json_test

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

func TestWriters(t *testing.T) {
	broken := errors.New("broken")
	failing := func(yield func(float64, error) bool) { _ = yield(1, nil) && yield(0, broken) && yield(2, nil) }
	bad, none := slices.Values([]float64{1, math.NaN(), 2}), slices.Values([]float64(nil))
	lenient := json.For[float64](json.New(json.NonFiniteAsNull()))
	for _, c := range []struct {
		write     func(io.Writer) error
		want, err string
	}{
		{func(w io.Writer) error { return json.WriteLines(w, none) }, "", "<nil>"},
		{func(w io.Writer) error { return json.WriteElements(w, none) }, "[]\n", "<nil>"},
		{func(w io.Writer) error { return lenient.WriteLines(w, bad) }, "1\nnull\n2\n", "<nil>"},
		{func(w io.Writer) error { return lenient.WriteElements(w, bad) }, "[1,null,2]\n", "<nil>"},
		{func(w io.Writer) error { return json.WriteLines(w, bad) }, "1\n", "json: writing the value at index 1"},
		{func(w io.Writer) error { return json.WriteElements(w, bad) }, "[1", "json: writing the value at index 1"},
		{func(w io.Writer) error { return json.CopyLines(w, failing) }, "1\n", "broken"},
		{func(w io.Writer) error { return json.CopyElements(w, failing) }, "[1", "broken"},
		{func(w io.Writer) error { return json.WriteLines(w, slices.Values([]json.RawMessage{[]byte("[\n1]")})) }, "[1]\n", "<nil>"},
	} {
		var out strings.Builder
		if err := c.write(&out); out.String() != c.want || !strings.HasPrefix(fmt.Sprint(err), c.err) {
			t.Errorf("got %q, %v; want %q, %s", out.String(), err, c.want, c.err)
		}
	}

	r, w := io.Pipe()
	r.CloseWithError(broken)
	endless := func(yield func(int) bool) {
		for yield(1) {
		}
	}
	for _, values := range []iter.Seq[int]{endless, slices.Values([]int{1})} {
		if err := json.WriteLines(w, values); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
	}
}
