package jsonptr_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/vector"
)

func randomValue(r *rand.Rand, depth int) any {
	switch n := r.IntN(9); {
	case n < 2 && depth > 0:
		list := make([]any, r.IntN(8))
		for i := range list {
			list[i] = randomValue(r, depth-1)
		}
		return list
	case n < 4 && depth > 0:
		return randomObject(r, depth)
	}
	return []any{nil, true, false, r.IntN(1000) - 5, r.NormFloat64() * 1e-6, strings.Repeat("a", r.IntN(90)), "<\"é\\\n,]}"}[r.IntN(7)]
}

func randomObject(r *rand.Rand, depth int) map[string]any {
	object := map[string]any{}
	for range r.IntN(2 + 6*depth) {
		object[[]string{"k", "<", "é", `"`}[r.IntN(4)]+fmt.Sprint(r.IntN(12))] = randomValue(r, depth-1)
	}
	return object
}

// checkTwins wants the same from Find with and without an Outline.
func checkTwins(t *testing.T, data []byte, pointer string, depth int) {
	t.Helper()
	got := fmt.Sprint(jsonptr.Find(data, pointer, depth))
	vector.Enabled = false
	want := fmt.Sprint(jsonptr.Find(data, pointer, depth))
	vector.Enabled = true
	if got != want {
		t.Fatalf("%q in %q: got %s, want %s", pointer, data, got, want)
	}
}

func TestFindWithAndWithoutOutline(t *testing.T) {
	if !vector.CanOutline() {
		t.Skip("the processor lacks the instructions")
	}
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		data, _ := json.Marshal([]any{randomObject(r, 3), randomObject(r, 3), 1})
		if n%2 == 0 {
			data, _ = json.MarshalIndent(json.RawMessage(data), "", "\t ")
		}
		for k := range 20 {
			if k > 10 {
				const bytes = "\"\\{}[],:01-+.eEtrufalsn \n\x00\xc3"
				data[1+r.IntN(len(data)-1)] = bytes[r.IntN(len(bytes))]
			}
			pointer := text.PointerAt(data, r.IntN(len(data)))
			checkTwins(t, data, "", 1000)
			checkTwins(t, data, pointer, 1000)
			checkTwins(t, data, pointer+"0", 1000)
			checkTwins(t, data[:r.IntN(len(data))], pointer, 1000)
		}
	}
	for depth := vector.OutlineDepth - 2; depth < vector.OutlineDepth+4; depth++ {
		data := []byte("[" + strings.Repeat(`{"a":`, depth) + "0" + strings.Repeat("}", depth) + ",1]" + strings.Repeat(" ", 1000))
		for limit := depth - 1; limit < depth+3; limit++ {
			checkTwins(t, data, "/1", limit)
			checkTwins(t, data, "", limit)
		}
	}
}

func TestNameMatchesDecodedKeys(t *testing.T) {
	keys := []string{
		`""`, `"a"`, `"ab"`, `"\u0061"`, `"a\u0062"`, `"\\"`, `"\""`, `"a\""`, `"é"`, `"è"`, `"\u00e9"`, `"\ud83d\ude00"`, `"😀"`,
		`"\ud83d"`, "\"\xff\"", "\"\xef\"", "\"\xef\xbf\"", "\"\uFFFD\"", "\"é\xc3\"", `"\u0000\u0000"`,
		`"\u00e8"`, `"\uFFFD"`, `"é\u0061"`, "\"\xef\\u0061\"",
		`"12345678"`, `"123456789"`, `"12345678\u0039"`, `"1234567890"`, `"12345678\""`,
	}
	steps := []string{"\xff", "\xef", `a":`, `\u0061`}
	decoded := make([]string, len(keys))
	for n, key := range keys {
		if err := json.Unmarshal([]byte(key), &decoded[n]); err != nil {
			t.Fatal(err)
		}
	}
	for n, key := range keys {
		for _, step := range append(steps, decoded...) {
			if got := jsonptr.NameOf(step).Matches([]byte(key + `:"x"}`)); got != (step == decoded[n]) {
				t.Errorf("%q matches %q: %v", key, step, got)
			}
		}
	}
}
