package vector

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/testkit/guard"
)

var escapings = []*Escaping{
	{Marks: [16]byte{'"' % 16: '"', '&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Also: '\\', Below: ' ', Table: tables.Escapes, Invalid: `\ufffd`},
	{Marks: [16]byte{'"' % 16: '"'}, Also: '\\', Below: ' ', Table: tables.LogEscapes, Invalid: "\ufffd"},
	{Marks: [16]byte{'&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Below: 1, Table: tables.TagEscapes},
	{Marks: [16]byte{'"' % 16: '"'}, Also: '\\', Below: ' ', Table: tables.Escapes, Invalid: "\ufffd", KeepSeparators: true},
}

// checkEscape compares Append with its twin, which has to be right for a kernel that declines.
func checkEscape(t *testing.T, text []byte) {
	s := mem.String(text)
	for _, e := range escapings {
		want := e.appendGo([]byte("before"), s)
		if got := e.Append([]byte("before"), s); !bytes.Equal(got, want) {
			t.Fatalf("%s: Append(%.300q) = %.300q, want %.300q", Name(), s, got, want)
		}
		want = want[len("before"):]
		for _, room := range []int{64, len(s) + Slack} {
			if got := e.AppendQuoted(make([]byte, 0, room), s); string(got) != `"`+string(want)+`"` {
				t.Fatalf("%s: AppendQuoted(%.300q) = %.300q", Name(), s, got)
			}
		}
		if Plain(s) && string(want) != s {
			t.Fatalf("Plain(%q), but it is written as %q", s, want)
		}
		if !Enabled || s == "" {
			continue
		}
		wantN := len(want)
		if !utf8.ValidString(s) || Name() == "NEON" && strings.ContainsAny(s, "\u2028\u2029") {
			wantN = -1
		}
		if n := escapeKernel(e, mem.Start(make([]byte, len(want)+Slack)), len(want), s); n != wantN {
			t.Fatalf("escapeKernel(%.300q) = %d, want %d", s, n, wantN)
		}
	}
}

// checkEscapeReadsBack also has encoding/json read the result.
func checkEscapeReadsBack(t *testing.T, text []byte) {
	checkEscape(t, text)
	var back string
	quoted := append(escapings[0].Append([]byte{'"'}, string(text)), '"')
	if err := json.Unmarshal(quoted, &back); err != nil || back != string(bytes.Runes(text)) || bytes.ContainsAny(quoted, "<>&\u2028\u2029") {
		t.Fatalf("%.300q is written as %.300s, and read as %.300q, %v", text, quoted, back, err)
	}
}

func TestEscape(t *testing.T) {
	checkEverywhere(t, everyLength, checkEscape)
	for text := range everyOffset {
		checkEscapeReadsBack(t, []byte(text))
	}
	for c := range 256 {
		checkEscapeReadsBack(t, []byte{byte(c)})
		checkEscapeReadsBack(t, append([]byte("é, once checked: "), byte(c)))
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		checkEscapeReadsBack(t, []byte(mixed(r, r.IntN(300))))
	}
}

func TestEscapeLongText(t *testing.T) {
	for _, unit := range append(pieces, "a") {
		for shift := range utf8.UTFMax {
			checkEscape(t, []byte("abc"[:shift]+strings.Repeat(unit, 2*piece/len(unit)+1)))
		}
	}
}

func TestEscapeStaysInItsRoom(t *testing.T) {
	memory, e := guard.Memory(t, 4096), escapings[0]
	for _, unit := range []string{"a", "é", "\n", "\x01", "\xff", "a long run before a quote\""} {
		for n := range 40 {
			s := strings.Repeat(unit, n)
			want := e.appendGo(nil, s)
			for room := range len(want) + Slack + 2 {
				if got := e.Append(memory[len(memory)-room:][:0], s); !bytes.Equal(got, want) {
					t.Fatalf("with room for %d: Append(%q) = %q", room, s, got)
				}
				if got := e.AppendQuoted(memory[len(memory)-room:][:0], s); !bytes.Equal(got[1:len(got)-1], want) {
					t.Fatalf("with room for %d: AppendQuoted(%q) = %q", room, s, got)
				}
			}
		}
	}
}

func FuzzEscape(f *testing.F) { fuzz(f, checkEscapeReadsBack, pieces...) }
