package index

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/testkit/guard"
	"github.com/briskgo/brisk/internal/vector"
)

func TestTapeOfThePackageComment(t *testing.T) {
	var x Index
	if !x.Build([]byte(`{"a":[1,2],"b":null}`), 2) || x.Depth != 2 {
		t.Fatalf("got %+v", x)
	}
	if want := []uint32{vector.Opener + 2*8 + 1, 1, vector.Opener + 2*5, 6, 8, 9, 11, 15, 19}; !slices.Equal(x.tape, want) {
		t.Errorf("got %v, want %v", x.tape, want)
	}
	if x.Build(x.Text, 1) {
		t.Error("the depth is not limited")
	}
}

// twins holds a Document for the kernels and one for the Scanner. Each is used over and over.
type twins [2]Document

func (d *twins) check(t *testing.T, text []byte) {
	t.Helper()
	ok := d[0].Parse(text, failure.MaxDepth)
	enabled := vector.Enabled
	vector.Enabled = false
	twinOK := d[1].Parse(text, failure.MaxDepth)
	vector.Enabled = enabled

	var bare Index
	if ok != json.Valid(text) || twinOK != ok || bare.Build(text, failure.MaxDepth) != ok {
		t.Fatalf("%q: the kernels say %v and the twin %v", text, ok, twinOK)
	}
	if !ok {
		return
	}
	if !bytes.Equal(d[0].Text, text) || !bytes.Equal(d[1].Text, text) || d[0].Depth != d[1].Depth {
		t.Fatalf("%q: the copies or depths differ", text)
	}
	if !slices.Equal(d[0].tape, d[1].tape) || !slices.Equal(bare.tape, d[1].tape) {
		t.Fatalf("%q: the tapes differ:\n%v\n%v", text, d[0].tape, d[1].tape)
	}
	for token := range Token(len(bare.tape)) {
		if bare.FirstByte(token) != '"' {
			continue
		}
		want, _ := Unquote(bare.Raw(token))
		if got, twin := d[0].String(token, true), d[1].String(token, true); got != want || twin != want {
			t.Fatalf("%q: got %q and %q, want %q", text, got, twin, want)
		}
	}
	if got := bare.Raw(Root); !bytes.Equal(got, bytes.Trim(text, " \t\r\n")) {
		t.Fatalf("%q: the root is %q", text, got)
	}
}

func TestTwinsAtGuardPages(t *testing.T) {
	var d twins
	memory := guard.Memory(t, 4096)
	for n := range 200 {
		for _, text := range []string{
			strings.Repeat("7", n),
			`"` + strings.Repeat("é", n/2) + `\\"`,
			"[" + strings.Repeat("0,", n/2) + strings.Repeat(" ", n%2) + "{}]",
			strings.Repeat("[", n/2) + strings.Repeat("]", n/2),
			`{"a":` + strings.Repeat(" ", n) + "nul",
		} {
			for _, placed := range guard.Edges(memory, len(text)) {
				copy(placed, text)
				d.check(t, placed)
			}
		}
	}
}

func TestTwinsAcrossChunks(t *testing.T) {
	var d twins
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"0", "[]", "[[[[[[{}]]]]]]", `{"a" : [true, -1.5e3]}`, `"\\\"\u00e9"`, " null\n", `"` + strings.Repeat("x", 300) + `"`}
	rounds := 150
	if testing.Short() {
		rounds = 14
	}
	for n := range rounds {
		text, from := []byte("["), pieces[n%len(pieces):]
		for size := vector.MaxOutline*(1+n%3) + r.IntN(200) - 100; len(text) < size; {
			text = append(append(text, from[r.IntN(min(len(from), 1+n%4))]...), ',')
		}
		text[len(text)-1] = ']'
		d.check(t, text)
		d.check(t, append(bytes.Repeat([]byte(" "), vector.MaxOutline), text...))
		d.check(t, append(text, strings.Repeat(" ", vector.MaxOutline)+"1"[:n%2]...))
		text[vector.MaxOutline-200+r.IntN(100)] = `"\[]{},: 0`[r.IntN(10)]
		d.check(t, text)
	}
}

func TestTwinsOnCharactersAcrossChunks(t *testing.T) {
	var d twins
	for _, piece := range []string{"é", "世", "😀", "\xf0\x9f\x98", "\xe4", "\x80", "\x80\x80\x80\x80\x80", "é\x80", "\xff\",\"\x80"} {
		for pad := vector.MaxOutline - 12; pad < vector.MaxOutline; pad++ {
			d.check(t, []byte("["+strings.Repeat(" ", pad)+`"`+piece+`","a"]`))
		}
	}
}

func FuzzTwins(f *testing.F) {
	f.Add([]byte(`{"a":[-0.5e+1,true,null,{"\u00e9\\":{}}] , "b" : "é"}`), uint8(20))
	var d twins
	memory := guard.Memory(f, 2*vector.MaxOutline)
	f.Fuzz(func(t *testing.T, data []byte, inFirstChunk uint8) {
		data = data[:min(len(data), vector.MaxOutline)]
		d.check(t, data)
		text := guard.Edges(memory, vector.MaxOutline-int(inFirstChunk)+len(data))[1]
		copy(text, bytes.Repeat([]byte(" "), len(text)))
		copy(text[len(text)-len(data):], data)
		d.check(t, text)
	})
}
