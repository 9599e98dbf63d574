package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/briskgo/brisk/internal/behavior"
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
		if behavior.ReadErrorsBecomeSyntaxErrors && errors.Is(c.want, difftest.ErrBroken) {
			same(t, difftest.Stream(difftest.Script{Data: []byte(c.text), End: c.end, Calls: "A", Target: difftest.Zero[any]()}))
			continue
		}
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
		used := pooltest.Allocated(func() { must(t, dec.Decode(new(streamed))) })
		if r.Len() > 0 {
			t.Errorf("%s: left %d bytes unread", name, r.Len())
		}
		t.Run(name+" allocates in proportion", func(t *testing.T) {
			pooltest.NeedReuse(t)
			if used > 12*int64(size) {
				t.Errorf("allocated %d MB for %d MB", used>>20, size>>20)
			}
		})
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

// TestWaitingStreamsHoldLittle has many streams fall silent at the same place.
func TestWaitingStreamsHoldLittle(t *testing.T) {
	const record = `{"Text":"some text","Raw":[1,2]}`
	decodeAll := func(r io.Reader) {
		for dec := json.NewDecoder(r); dec.Decode(new(streamed)) == nil; {
			continue
		}
	}
	readTokens := func(r io.Reader) {
		dec := json.NewDecoder(r)
		for _, err := dec.Token(); err == nil; {
			_, err = dec.Token()
		}
	}
	readLines := func(r io.Reader) { json.Lines[streamed](r)(func(streamed, error) bool { return true }) }
	readElements := func(r io.Reader) { json.Elements[streamed](r, "")(func(streamed, error) bool { return true }) }
	burst := strings.Repeat(record+"\n", 300)
	array := "[" + strings.Repeat(record+",", 300)
	for _, c := range []struct {
		name, sent string
		read       func(io.Reader)
	}{
		{"a Decoder before a value", "", decodeAll},
		{"a Decoder between values", record + "\n", decodeAll},
		{"a Decoder within a value", record[:28], decodeAll},
		{"a Decoder after a burst", burst + record[:12], decodeAll},
		{"Token", array, readTokens},
		{"Lines", record + "\n" + record[:12], readLines},
		{"Lines after a burst", burst, readLines},
		{"Elements", array + record[:12], readElements},
	} {
		if each := heapWhileWaiting(c.sent, c.read); each > 10<<10 {
			t.Errorf("%s holds %d bytes", c.name, each)
		}
	}
}

// heapWhileWaiting returns the memory that read holds once it has had what was sent.
func heapWhileWaiting(sent string, read func(io.Reader)) int64 {
	const streams = 100
	before, release := pooltest.SettledHeap(), make(chan struct{})
	var waiting, done sync.WaitGroup
	defer done.Wait()
	defer close(release)
	for range streams {
		waiting.Add(1)
		arrived := sync.OnceFunc(waiting.Done)
		silent := readerFunc(func([]byte) (int, error) {
			arrived()
			<-release
			return 0, io.EOF
		})
		done.Go(func() { read(io.MultiReader(strings.NewReader(sent), silent)) })
	}
	waiting.Wait()
	return (pooltest.SettledHeap() - before) / streams
}

// A reader need not repeat an error that it returns together with bytes.
func TestErrorThatComesWithBytes(t *testing.T) {
	type decoder interface{ Decode(any) error }
	for _, end := range []error{io.EOF, difftest.ErrBroken} {
		for _, first := range []string{"[1]", "[1] ", "[1] [", "[1", "1"} {
			play := func(open func(io.Reader) decoder) (results []string) {
				rest, sent := strings.NewReader("2] [3]"), false
				dec := open(readerFunc(func(p []byte) (int, error) {
					if sent {
						return rest.Read(p)
					}
					sent = true
					return copy(p, first), end
				}))
				for range 3 {
					var v any
					err := dec.Decode(&v)
					results = append(results, fmt.Sprint(v, err))
				}
				return results
			}
			got := play(func(r io.Reader) decoder { return json.NewDecoder(r) })
			want := play(func(r io.Reader) decoder { return std.NewDecoder(r) })
			if !slices.Equal(got, want) {
				t.Errorf("%q with %v: got %q, want %q", first, end, got, want)
			}
		}
	}
}
