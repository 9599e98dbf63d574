package wire

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/vector"
)

var testFinder finder

// outlineAccepts reports whether an Outline takes data, an array or object with members, for well formed.
func outlineAccepts(data []byte) bool {
	f := &testFinder
	f.Data, f.outlines = data, true
	at := f.leap(1, &goal{closer: data[0] + 2, index: -1})
	return f.outlines && strings.TrimRight(string(data[at+1:]), " \t\r\n") == ""
}

func checkOutline(t *testing.T, data []byte) {
	// An Outline may decline what is deep, and is never asked about what is empty.
	got, want := outlineAccepts(data), json.Valid(data)
	empty, deep := strings.Trim(string(data[1:]), " \t\r\n") == string(data[0]+2), strings.Count(string(data), "[")+strings.Count(string(data), "{") > vector.OutlineDepth
	if got != want && (got || !empty && !deep) {
		t.Fatalf("%q: accepted is %v", data, got)
	}
}

func needOutline(tb testing.TB) {
	if !vector.CanOutline() {
		tb.Skip("the processor lacks the instructions")
	}
}

func TestOutlineOnAllShortTexts(t *testing.T) {
	needOutline(t)
	for alphabet, length := range map[string]int{`01-+.eE, `: 6, `"[]{}:,1`: 6, "truefalsn ": 5, `"\u0x/`: 7} {
		if testing.Short() {
			length--
		}
		var extend func(text []byte)
		extend = func(text []byte) {
			checkOutline(t, append(text, ']'))
			for i := 0; i < len(alphabet) && len(text) <= length; i++ {
				extend(append(text, alphabet[i]))
			}
		}
		extend([]byte("["))
	}
}

// Each piece is moved across the ends of blocks, of groups of codes, and of the first text.
func TestOutlineAtEveryOffset(t *testing.T) {
	needOutline(t)
	for _, piece := range []string{
		`-0.25e+10`, `1.5.5`, `1e5e5`, `1e5.5`, `-01`, `00`, `1 2`, `false`, `fals e`, `nulll`, `{"a":[{}],"b":0}`, `{"a":[],0}`, `["a":0]`, `{"a"}`, `[}`,
		`"\\\\\"\u00e9\\"`, `"\\\\\"`, `"\u123g"`, `"\u12\u1234"`, `"\x"`, "\"\t\"", "\"\xff\"", "\xa2", "\x00", "\x7f", `\"`,
		"0." + strings.Repeat("1", 130), "0." + strings.Repeat("1", 130) + ".1", "0e" + strings.Repeat("1", 130) + "e1",
		`"` + strings.Repeat(`\`, 130) + `"`, `"` + strings.Repeat(`\`, 131) + `"`,
	} {
		for _, n := range [][2]int{{0, 130}, {minOutline - 20, minOutline + 4}} {
			for pad := n[0]; pad < n[1]; pad++ {
				checkOutline(t, fmt.Appendf(nil, "[1%s,%s]", strings.Repeat("1", pad), piece))
				checkOutline(t, fmt.Appendf(nil, `{"%s":%s}`, strings.Repeat("k", pad), piece))
			}
		}
	}
}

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
	got := fmt.Sprint(Find(data, pointer, depth))
	vector.Enabled = false
	want := fmt.Sprint(Find(data, pointer, depth))
	if vector.Enabled = true; got != want {
		t.Fatalf("%q in %q: got %s, want %s", pointer, data, got, want)
	}
}

func TestFindWithAndWithoutOutline(t *testing.T) {
	needOutline(t)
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
			checkOutline(t, data)
			pointer := Pointer(Path(data, r.IntN(len(data))))
			checkTwins(t, data, "", 1000)
			checkTwins(t, data, pointer, 1000)
			checkTwins(t, data, pointer+"0", 1000)
			checkTwins(t, data[:r.IntN(len(data))], pointer, 1000)
		}
	}
	for depth := vector.OutlineDepth - 2; depth < vector.OutlineDepth+4; depth++ {
		data := []byte("[" + strings.Repeat(`{"a":`, depth) + "0" + strings.Repeat("}", depth) + ",1]" + strings.Repeat(" ", minLeap))
		for limit := depth - 1; limit < depth+3; limit++ {
			checkTwins(t, data, "/1", limit)
			checkTwins(t, data, "", limit)
		}
	}
}

func FuzzOutline(f *testing.F) {
	needOutline(f)
	f.Add(`"a":[-0.5e+1,true,false,null,{"\u00e9\\":{}}] , "b" : 10}`, uint8(40), true)
	f.Fuzz(func(t *testing.T, rest string, pad uint8, object bool) {
		start := "[0" + strings.Repeat(",0", int(pad/2)) + strings.Repeat(" ", int(pad%2)) + ","
		if object {
			start = `{"":1` + strings.Repeat("0", int(pad)) + ","
		}
		checkOutline(t, []byte(start+rest))
	})
}
