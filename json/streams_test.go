package json_test

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

type streamed struct {
	Text   string
	Number float64
	Raw    json.RawMessage
}

const streamText = ` {"Text":"é日😀\ud83d\ude00\n\\","skipped":["\\","\"}",{"\\\"":-1.5e+10}],` +
	`"Number":-12.5e-3,"Raw":[true, false,null,"]"]} 123 "\\" null[]`

var streamCalls = []string{"DOBAOBAAAA", "MDMAMAMAMAMA", strings.Repeat("TO", 36), "TTATAMTDTTMOAAAATTB"}

func TestStreamSplitAtEveryOffset(t *testing.T) {
	for _, calls := range streamCalls {
		s := difftest.Script{Data: []byte(streamText), Calls: calls, Target: difftest.Zero[streamed]()}
		for i := 1; i < len(streamText); i++ {
			for _, s.Reads = range [][]int{{i, len(streamText)}, {i}} {
				same(t, difftest.Stream(s))
			}
		}
	}
}

func TestStreamEndsAtEveryOffset(t *testing.T) {
	for _, calls := range streamCalls {
		s := difftest.Script{Calls: calls, Target: difftest.Zero[streamed]()}
		for i := range len(streamText) + 1 {
			s.Data = []byte(streamText[:i])
			for _, s.End = range []error{io.EOF, difftest.ErrBroken} {
				for _, s.Eager = range []bool{false, true} {
					same(t, difftest.Stream(s))
				}
			}
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestStreamEndingsStayDistinct(t *testing.T) {
	decode := func(text string, end error) error {
		tail := readerFunc(func([]byte) (int, error) { return 0, end })
		return json.NewDecoder(io.MultiReader(strings.NewReader(text), tail)).Decode(new(any))
	}
	for _, c := range []struct {
		text      string
		end, want error
	}{
		{" \n", io.EOF, io.EOF},
		{`{"a":[1`, io.EOF, io.ErrUnexpectedEOF},
		{`{"a":[1`, difftest.ErrBroken, difftest.ErrBroken},
		{`{"a":[1]}`, difftest.ErrBroken, nil},
		{`12`, io.EOF, nil},
	} {
		if err := decode(c.text, c.end); err != c.want { //nolint:errorlint // callers compare these with ==
			t.Errorf("%q then %v: got %v, want %v", c.text, c.end, err, c.want)
		}
	}
	if err := decode(`{"a":[1}`, difftest.ErrBroken); !errors.As(err, new(*json.SyntaxError)) {
		t.Errorf("bad syntax before the reader's error: got %v", err)
	}
}

// On a live connection, one read too many would wait for ever.
func TestDecoderStopsReadingOnceItKnows(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"a":1}`: true, `[[],"]"]`: true, `"text" `: true, "12\n": true, "true ": true,
		`{"a":x`: false, `[1 2`: false, "[\"a\nb": false, `{"a":1]`: false,
	} {
		for _, size := range []int{1, 100} {
			r := strings.NewReader(text)
			err := json.NewDecoder(readerFunc(func(p []byte) (int, error) {
				if r.Len() == 0 {
					t.Errorf("%q in reads of %d: read past the end", text, size)
				}
				return r.Read(p[:min(len(p), size)])
			})).Decode(new(any))
			if (err == nil) != valid {
				t.Errorf("%q: got error %v", text, err)
			}
		}
	}
}

// A Decoder that scanned from the start after each read would pass over some
// 2,700 GB here, so the test's own time limit stands in for a clock.
func TestLargeValueInSmallReads(t *testing.T) {
	size := 16 << 20
	if testing.Short() {
		size = 1 << 20
	}
	for name, text := range map[string]string{
		"string": `{"Text":"` + strings.Repeat(`abcdef\"`, size/8) + `"}`,
		"array":  `{"skipped":[` + strings.Repeat(`{"a":[1,"two"]},`, size/16) + `0]}`,
		"space":  strings.Repeat(" ", size) + "{}",
	} {
		r := strings.NewReader(text)
		dec := json.NewDecoder(readerFunc(func(p []byte) (int, error) { return r.Read(p[:min(len(p), 50)]) }))
		if used := pooltest.Allocated(func() { must(t, dec.Decode(new(streamed))) }); r.Len() > 0 || used > 12*int64(size) {
			t.Errorf("%s: allocated %d MB for %d MB, and left %d bytes unread", name, used>>20, size>>20, r.Len())
		}
	}
}

func TestLongStreamKeepsASmallBuffer(t *testing.T) {
	const count = 200_000
	dec := json.NewDecoder(strings.NewReader("[" + strings.Repeat(`{"Text":"a row of a long array"},`, count) + "{}]"))
	before := pooltest.SettledHeap()
	_, err := dec.Token()
	must(t, err)
	for range count {
		must(t, dec.Decode(new(streamed)))
	}
	if grown := pooltest.SettledHeap() - before; !dec.More() || grown > 1<<20 {
		t.Errorf("the Decoder holds %d KB, or lost the last element", grown>>10)
	}
}

// TestWaitingDecodersHoldLittle parks many streams between two values.
func TestWaitingDecodersHoldLittle(t *testing.T) {
	const streams = 300
	before, release := pooltest.SettledHeap(), make(chan struct{})
	var waiting, done sync.WaitGroup
	parked := readerFunc(func([]byte) (int, error) {
		waiting.Done()
		<-release
		return 0, io.EOF
	})
	for range streams {
		waiting.Add(1)
		done.Go(func() {
			dec := json.NewDecoder(io.MultiReader(strings.NewReader("[1]\n"), parked))
			var list []int
			if first, second := dec.Decode(&list), dec.Decode(&list); first != nil || !errors.Is(second, io.EOF) {
				t.Errorf("Decode gave %v and then %v", first, second)
			}
		})
	}
	waiting.Wait()
	if each := (pooltest.SettledHeap() - before) / streams; each > 10<<10 {
		t.Errorf("each waiting Decoder holds %d bytes", each)
	}
	close(release)
	done.Wait()
}
