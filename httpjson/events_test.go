package httpjson_test

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

// transcript sums up what Events yields, an event or an error to a line.
func transcript(r io.Reader, opts ...httpjson.Option) string {
	var lines []string
	for event, err := range httpjson.Events[any](r, opts...) {
		bad, isEvent := errors.AsType[*httpjson.EventError](err)
		switch {
		case err == nil:
			lines = append(lines, fmt.Sprintf("%s#%s %v", event.Name, event.ID, event.Data))
		case isEvent:
			lines = append(lines, fmt.Sprintf("%s#%s bad %q", bad.Name, bad.ID, bad.Data))
		case errors.Is(err, io.ErrUnexpectedEOF):
			lines = append(lines, "cut")
		case errors.Is(err, json.ErrTooLarge):
			lines = append(lines, "too large")
		default:
			lines = append(lines, err.Error())
		}
	}
	return strings.Join(lines, "|")
}

func TestEvents(t *testing.T) {
	for stream, want := range map[string]string{
		"":                                       "",
		"\uFEFF":                                 "",
		"\uFEFFdata: 1\n\n":                      "# 1",
		"data: 1\n\n\uFEFFdata: 2\n\n":           "# 1",
		"data:1\n\n\n\ndata:  2\n\n":             "# 1|# 2",
		"data: [1,\n: no\ndata\ndata: 2]\n\n":    "# [1 2]",
		"event: a\ndata: 1\n\ndata: 2\n\n":       "a# 1|# 2",
		"event: a\n\ndata: 1\n\n":                "# 1",
		"data: 1\nevent: a\nevent:b:c\n\n":       "b:c# 1",
		"id: 7\n\ndata: 1\n\ndata: 2\nid\n\n":    "#7 1|# 2",
		"id: 7\nid: a\x00\ndata: 1\n\n":          "#7 1",
		"event: \xff\ndata: 1\n\n":               "\uFFFD# 1",
		"Data: 1\ndata : 2\nretry: 5\n\n":        "",
		"event: end\ndata:\n\n":                  "end# <nil>",
		"data: 1\ndata: 2\n\ndata: 3\n\n":        `# bad "1\n2"|# 3`,
		"data: \"\xe9\"\n\n":                     `# bad "\"\xe9\""`,
		"data: 1\n\ndata: [DONE]\n\ndata: 2\n\n": "# 1",
		"data: 1\n\ndata:[DONE]":                 "# 1",
		"data: 1\n\n: bye":                       "# 1",
		"data: 1\n\nretry: 5\n":                  "# 1",
		"data: 1\n\ndata: 2\n":                   "# 1|cut",
		"data: 1\n\ndata: 2":                     "# 1|cut",
		"data: 1\n\nevent: a\n":                  "# 1|cut",
		"da":                                     "cut",
		`{"error":"not a stream"}` + "\n":        "cut",
		"\x1f\x8b\n":                             "httpjson: reading events: the input is compressed with gzip",
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			stream := strings.ReplaceAll(stream, "\n", end)
			for _, shape := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
				if got := transcript(shape(strings.NewReader(stream))); got != want {
					t.Errorf("%q: got %s, want %s", stream, got, want)
				}
			}
		}
	}
}

// byTheStandard takes the steps of the HTML standard on a whole stream.
func byTheStandard(stream string) (events []httpjson.Event[string]) {
	lines := regexp.MustCompile("\r\n|\r|\n").Split(strings.TrimPrefix(stream, "\uFEFF"), -1)
	var event httpjson.Event[string]
	for _, line := range lines[:len(lines)-1] {
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case line == "":
			if event.Data != "" {
				event.Data = strings.TrimSuffix(event.Data, "\n")
				events = append(events, event)
			}
			event = httpjson.Event[string]{ID: event.ID}
		case field == "data":
			event.Data += value + "\n"
		case field == "event":
			event.Name = value
		case field == "id" && !strings.Contains(value, "\x00"):
			event.ID = value
		}
	}
	return events
}

// randomReader returns its text in pieces of random length.
type randomReader struct {
	io.Reader
	*rand.Rand
}

func (r randomReader) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:1+r.IntN(min(len(p), 1<<r.IntN(14)))])
}

func TestEventsMatchTheStandard(t *testing.T) {
	pieces := []string{"\n", "\n", "\r", "\r\n", "\ndata:x", "\rdata: x", "\ndata", "\nid:", "\nevent: ", ":", " ", "x", "é", "\x00", strings.Repeat("y", 3000)}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		stream := "\uFEFF"
		for range random.IntN(80) {
			stream += pieces[random.IntN(len(pieces))]
		}
		var got []httpjson.Event[string]
		for event, err := range httpjson.Events[string](randomReader{strings.NewReader(stream), random}) {
			if bad, ok := errors.AsType[*httpjson.EventError](err); ok { // none of this data is JSON
				event.Data = string(bad.Data)
			} else if err != nil {
				break
			}
			got = append(got, event)
		}
		if want := byTheStandard(stream); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %.40q, want %.40q", seed, got, want)
		}
	}
}

func TestEventOptions(t *testing.T) {
	limit := httpjson.Limit(10)
	for _, c := range []struct {
		stream string
		option httpjson.Option
		want   string
	}{
		{"data: 1234567890\n\ndata: 12345678901\n\ndata: 1\n\n", limit, "# 1.23456789e+09|too large"},
		{strings.Repeat("data\n", 12), limit, "too large"},
		{"id: 12345678901\n", limit, "too large"},
		{strings.Repeat(":\n", 1000) + "data: 1\n\n", limit, "# 1"},
		{"data: 1\n\n", httpjson.EndMarker(), "# 1|cut"},
		{"data: 1\n\ndata: [DONE]\n\n", httpjson.EndMarker(), "# 1"},
		{"event: error\ndata: {}\n\n", httpjson.Option{}, "error# map[]"},
		{"event: error\ndata: {}\n\n", httpjson.ErrorEvent("error"), `error# bad "{}"`},
	} {
		for _, r := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
			if got := transcript(r, c.option); got != c.want {
				t.Errorf("%.60q: got %s, want %s", c.stream, got, c.want)
			}
		}
	}
	if got := transcript(new(endless), limit); got != "too large" {
		t.Errorf("a line without end: %s", got)
	}
	if got := transcript(io.MultiReader(strings.NewReader("data: 1\n\n"), iotest.ErrReader(errSecret))); !strings.Contains(got, "hunter2") {
		t.Errorf("the reader's error is missing from %s", got)
	}
}

// keeper holds on to its argument.
type keeper []byte

func (k *keeper) UnmarshalJSON(data []byte) error {
	*k = data
	return nil
}

func TestEventsOwnTheirMemory(t *testing.T) {
	type record struct {
		Text string
		List []int
		Kept keeper
	}
	const stream = `data: {"Text":"a","List":[1],"Kept":1}` + "\n\n" + `data: {"Text":"b","List":[2],"Kept":2}` + "\n\ndata: {}\n\n"
	for _, codec := range []*json.Codec{nil, json.New(json.ZeroCopy())} {
		var got []record
		for event, err := range httpjson.Events[record](strings.NewReader(stream), httpjson.Codec(codec)) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, event.Data)
		}
		if want := []record{{"a", []int{1}, keeper("1")}, {"b", []int{2}, keeper("2")}, {}}; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestEventDoesNotWaitForMoreInput(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	next, stop := iter.Pull2(httpjson.Events[int](r))
	defer stop()
	for i, event := range []string{"data: 0\n\n", "data: 1\r\r", "\ndata: 2\r\n\r"} {
		go fmt.Fprint(w, event)
		if got, err, _ := next(); err != nil || got.Data != i {
			t.Errorf("%q gave %v, %v", event, got, err)
		}
	}
}

func TestEndMarkerMayHaveSpacesAfterIt(t *testing.T) {
	for _, end := range []string{"data:[DONE] \n\n", "data: [DONE]\t"} {
		if got := transcript(strings.NewReader("data: 1\n\n"+end), httpjson.EndMarker()); got != "# 1" {
			t.Errorf("%q: read %s", end, got)
		}
	}
}

func TestIdleEventReadersHoldLittle(t *testing.T) {
	const readers = 500
	large := `data: {"a":"` + strings.Repeat("x", 30_000) + "\"}\n\n"
	before := pooltest.SettledHeap()
	var group sync.WaitGroup
	defer group.Wait()
	for range readers {
		r, w := io.Pipe()
		defer w.Close()
		group.Go(func() {
			for _, err := range httpjson.Events[struct{}](r) {
				if err != nil {
					t.Error(err)
				}
			}
		})
		fmt.Fprint(w, large)
		fmt.Fprint(w, ":\n") // returns once the event is done with
		fmt.Fprint(w, ":\n")
	}
	if each := (pooltest.SettledHeap() - before) / readers; each > 10<<10 {
		t.Errorf("each holds %d bytes", each)
	}
}

func TestSecondLoopOverEventsDoesNotSkipSilently(t *testing.T) {
	events := httpjson.Events[int](strings.NewReader("data: 1\n\ndata: 2\n\n"))
	for _, err := range events {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	var last error
	for _, err := range events {
		last = err
	}
	if last == nil {
		t.Error("the second event was lost without an error")
	}
}
