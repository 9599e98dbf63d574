package vector

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/guard"
)

var testOutline Outline

// scanAccepts reports whether Scan takes data, an array or object with members, for well formed.
func scanAccepts(data []byte) bool {
	testOutline.Reset(data[0] == '{')
	for from := 1; from < len(data); from += MaxOutline {
		starts, ok := testOutline.Scan(data[from:min(from+MaxOutline, len(data))])
		if !ok {
			break
		}
		for _, start := range starts {
			if at := from + int(start); data[at] == data[0]+2 {
				return len(bytes.Trim(data[at+1:], " \t\r\n")) == 0
			}
		}
	}
	return false
}

// checkOutline wants encoding/json's verdict, though an Outline may decline what is deep.
func checkOutline(t *testing.T, data []byte) {
	want := json.Valid(data)
	mayBeDeep := bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) >= OutlineDepth
	if got := testOutline.Accepts(data); got != want && (got || !mayBeDeep) {
		t.Fatalf("%q: Accepts gives %v", data, got)
	}
	if len(data) == 0 || data[0] != '[' && data[0] != '{' {
		return
	}
	empty := strings.Trim(string(data[1:]), " \t\r\n") == string(data[0]+2)
	if got := scanAccepts(data); got != want && (got || !empty && !mayBeDeep) {
		t.Fatalf("%q: Scan gives %v", data, got)
	}
}

func needOutline(tb testing.TB) {
	if !CanOutline() {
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
			checkOutline(t, text[1:])
			for i := 0; i < len(alphabet) && len(text) <= length; i++ {
				extend(append(text, alphabet[i]))
			}
		}
		extend([]byte("["))
	}
}

// Each piece is moved across the ends of blocks, of groups of codes, and of the first chunk.
func TestOutlineAtEveryOffset(t *testing.T) {
	needOutline(t)
	for _, piece := range []string{
		`-0.25e+10`, `1.5.5`, `1e5e5`, `1e5.5`, `-01`, `00`, `1 2`, `,1`, `]`, `],[`, `false`, `fals e`, `nulll`, `{"a":[{}],"b":0}`, `{"a":[],0}`, `["a":0]`, `{"a"}`, `[}`,
		`"\\\\\"\u00e9\\"`, `"\\\\\"`, `"\u123g"`, `"\u12\u1234"`, `"\x"`, "\"\t\"", "\"\xff\"", "\xa2", "\x00", "\x7f", `\"`,
		"0." + strings.Repeat("1", 130), "0." + strings.Repeat("1", 130) + ".1", "0e" + strings.Repeat("1", 130) + "e1",
		`"` + strings.Repeat(`\`, 130) + `"`, `"` + strings.Repeat(`\`, 131) + `"`,
	} {
		for _, n := range [][2]int{{0, 130}, {MaxOutline - 20, MaxOutline + 4}} {
			for pad := n[0]; pad < n[1]; pad++ {
				checkOutline(t, fmt.Appendf(nil, "[1%s,%s]", strings.Repeat("1", pad), piece))
				checkOutline(t, fmt.Appendf(nil, `{"%s":%s}`, strings.Repeat("k", pad), piece))
				checkOutline(t, fmt.Appendf(nil, "%s%s", strings.Repeat(" ", pad), piece))
				checkOutline(t, fmt.Appendf(nil, "[]%s%s", strings.Repeat(" ", pad), piece))
			}
		}
	}
}

func TestOutlineAtGuardPages(t *testing.T) {
	needOutline(t)
	checkEverywhere(t, func(yield func(string) bool) {
		for n := range longest {
			whole := `["\u00e9",` + strings.Repeat(" ", n) + "1]"
			if !yield(whole) || !yield(whole[:n]) {
				return
			}
		}
	}, checkOutline)
}

func TestOutlineDeclinesAtItsDepth(t *testing.T) {
	needOutline(t)
	for depth := OutlineDepth - 1; depth <= OutlineDepth+1; depth++ {
		doc := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		if got := testOutline.Accepts([]byte(doc)); got != (depth < OutlineDepth) {
			t.Errorf("depth %d: Accepts gives %v", depth, got)
		}
	}
}

func FuzzOutline(f *testing.F) {
	needOutline(f)
	f.Add(`"a":[-0.5e+1,true,false,null,{"\u00e9\\":{}}] , "b" : 10}`, uint8(40), true)
	memory := guard.Memory(f, 1<<16)
	f.Fuzz(func(t *testing.T, rest string, pad uint8, object bool) {
		start := "[0" + strings.Repeat(",0", int(pad/2)) + strings.Repeat(" ", int(pad%2)) + ","
		if object {
			start = `{"":1` + strings.Repeat("0", int(pad)) + ","
		}
		for _, doc := range []string{rest, start + rest} {
			text := guard.Edges(memory, min(len(doc), len(memory)))[1]
			copy(text, doc)
			checkOutline(t, text)
		}
	})
}
