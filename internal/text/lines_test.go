package text

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/wire"
)

// readLines prints the lines of input, and then the error that ends them unless
// that is io.EOF. However the input is cut into reads, the result must be the same.
func readLines(t *testing.T, input string, options LineOptions) []string {
	t.Helper()
	var results [][]string
	for _, wrap := range []func(io.Reader) io.Reader{
		func(r io.Reader) io.Reader { return r }, iotest.OneByteReader, iotest.DataErrReader, iotest.HalfReader,
	} {
		lines := NewLineReader(wrap(strings.NewReader(input)), options)
		var got []string
		line, err := lines.Next()
		for ; err == nil; line, err = lines.Next() {
			if line.Refusal != nil {
				got = append(got, line.Refusal.Error())
			} else {
				got = append(got, fmt.Sprintf("%d %s", line.Number, line.Text))
			}
		}
		if !errors.Is(err, io.EOF) {
			got = append(got, "end: "+err.Error())
		}
		lines.Close()
		results = append(results, got)
		if !slices.Equal(got, results[0]) {
			t.Errorf("%.80q gives both %.200q and %.200q", input, results[0], got)
		}
	}
	return results[0]
}

func TestLineReader(t *testing.T) {
	const tooLong = "the input exceeds the size limit of 8 bytes"
	for input, want := range map[string][]string{
		"":                           nil,
		"\ufeff \r\n\n":              nil,
		"\ufeff1\r\n\n \t\n\ufeff 2": {"1 1", "4  2"},
		"\ufeff12345678\r\n123456789\n" + strings.Repeat("7", 100_000) + "\n4": {
			"1 12345678", "line 2: " + tooLong, "line 3: " + tooLong, "4 4",
		},
		"1\n\"\xe9\"\n\"é\"": {
			"1 1", "line 2: the byte 0xE9 is not valid UTF-8; the text may be in another encoding, such as Windows-1252", `3 "é"`,
		},
	} {
		if got := readLines(t, input, LineOptions{Limit: 8}); !slices.Equal(got, want) {
			t.Errorf("%.80q: got %q, want %q", input, got, want)
		}
	}
	if got := readLines(t, "\"\xe9\"", LineOptions{AllowInvalidUTF8: true}); !slices.Equal(got, []string{"1 \"\xe9\""}) {
		t.Errorf("with AllowInvalidUTF8: got %q", got)
	}
	if !errors.Is(RefuseSize(1, 8), limit.ErrTooLarge) {
		t.Error("a long line is not ErrTooLarge")
	}
}

func TestOtherFormatsEndTheInput(t *testing.T) {
	for input, cause := range map[string]string{
		"\xff\xfe1\x00\n\x002\x00":               "UTF-16",
		"{\x00}\x00\n\x00":                       "UTF-16",
		"\x00{\x00}\x00\n":                       "UTF-16",
		"\xff\xfe\x00\x001\x00\x00\x00":          "UTF-32",
		"\x1f\x8b\x08\x00\n1\n":                  "gzip",
		"\x28\xb5\x2f\xfd\x00\n1\n2\n":           "zstd",
		"\x1e1\n\x1e2\n":                         "7464",
		"{}\r{}\r":                               "lone CR",
		"\n\n[\n1\n]":                            "line 3: expected one value on each line, but this is an array",
		"[{\"a\":1},\n{\"a\":2}]\n":              "an array",
		"[{}\n,{}\n,{}\n,{}\n,{}\n]":             "an array",
		"\ufeff{\r\n\r\n \"a\": [\r\n  1\r\n ]}": "spread over several",
		"{\n \"a\": [\n  1\n":                    "spread over several",
		"{\n}\n{\n}\n":                           "spread over several",
	} {
		got := readLines(t, input, LineOptions{})
		if len(got) != 1 || !strings.HasPrefix(got[0], "end: ") || !strings.Contains(got[0], cause) {
			t.Errorf("%q: got %q, want only an end that names %s", input, got, cause)
		}
	}
}

func TestACutFirstLineCostsOnlyItself(t *testing.T) {
	const record = `{"a":[1,{"b":"c"}],"d":null}`
	for _, good := range []string{record, "[1]", `"a"`, "1"} {
		for cut := 1; cut < len(record); cut++ {
			for count := range 5 {
				input := record[:cut] + "\n" + strings.Repeat(good+"\n", count)
				if got := readLines(t, input, LineOptions{}); len(got) != count+1 || strings.HasPrefix(got[0], "end") {
					t.Errorf("%q: got %q", input, got)
				}
			}
		}
	}
}

func TestDetachedChunksKeepTheirLines(t *testing.T) {
	const count = 30_000
	var input strings.Builder
	for n := range count {
		fmt.Fprintf(&input, "%d\n\n", 2*n+1)
	}
	lines := NewLineReader(strings.NewReader(input.String()), LineOptions{})
	var chunks []Chunk
	for _, err := lines.NextChunk(); err == nil; _, err = lines.NextChunk() {
		chunks = append(chunks, lines.Detach())
	}
	lines.Close()

	s, seen := wire.Borrow(nil), 0
	defer s.Return()
	for _, chunk := range chunks {
		for line := chunk.Next(); line != nil; line = chunk.Next() {
			raw, _ := s.Raw(chunk.Scan(s))
			if string(raw) != fmt.Sprint(line.Number) {
				t.Fatalf("line %d is %q", line.Number, raw)
			}
			seen++
		}
		chunk.Release()
	}
	if seen != count || len(chunks) < 2 {
		t.Errorf("%d lines in %d chunks", seen, len(chunks))
	}
}
