package json_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/briskgo/brisk/json"
)

var parallel = json.New(json.Parallel(3), json.MaxBytes(100_000))

func TestParallelLinesAreTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []string{"", " \r", `{"n":"x"}`, `{"n":`, "\"\xe9\"", "{\n  \"a\": [\n    {}\n  ]\n}", strings.Repeat("1", 150_000)}
	var input strings.Builder
	for n := range 30_000 {
		fmt.Fprintf(&input, "{\"n\":%d,\"s\":%q}\n", n, strings.Repeat("é", random.IntN(20)))
		if random.IntN(400) == 0 {
			input.WriteString(odd[random.IntN(len(odd))] + "\n")
		}
	}
	sequential := json.For[entry](parallel.With(json.Parallel(1)))
	for _, text := range []string{input.String(), "", "{}", "\x1f\x8b\n{}\n", "[\n{},\n{}\n]"} {
		for _, end := range []error{io.EOF, errors.New("broken")} {
			open := func() io.Reader { return io.MultiReader(strings.NewReader(text), iotest.ErrReader(end)) }
			want := outcomes(sequential.Lines(open()))
			for _, r := range []io.Reader{open(), iotest.HalfReader(open())} {
				if got := outcomes(json.For[entry](parallel).Lines(r)); !slices.Equal(got, want) {
					t.Errorf("%.40q, then %v: the %d outcomes differ from the %d in sequence", text, end, len(got), len(want))
				}
			}
		}
	}
}

// In a bubble, a goroutine that is left behind fails the test, and so does a deadlock.
func TestParallelLinesOfALiveStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer r.Close()
		send := func(n int) { _, _ = fmt.Fprintln(w, n) }
		go send(1)
		for n, err := range json.For[int](parallel).Lines(r) {
			must(t, err)
			if n == 5 {
				break // while a Read is blocked
			}
			go send(n + 1)
		}
	})
}

func TestParallelLinesReadAheadWithinBounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var read atomic.Int64
		endless := repeated("", "1234567\n", math.MaxInt, "")
		r := readerFunc(func(p []byte) (int, error) {
			n, err := endless.Read(p)
			read.Add(int64(n))
			return n, err
		})
		for _, err := range json.For[int](parallel).Lines(r) {
			must(t, err)
			synctest.Wait()
			break
		}
		atStop := read.Load()
		synctest.Wait()
		if atStop > 1<<20 || read.Load() != atStop {
			t.Errorf("read %d bytes by the end of the loop, and %d in all", atStop, read.Load())
		}
	})
}

// A trap panics at the value 7, and ends its goroutine at 8.
type trap struct{}

func (*trap) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "7":
		panic("seven")
	case "8":
		runtime.Goexit()
	}
	return nil
}

func TestParallelLinesPanicInTheLoop(t *testing.T) {
	const before = 50_000
	failingReader := readerFunc(func([]byte) (int, error) { panic("reader") })
	for want, rest := range map[any]io.Reader{"seven": strings.NewReader("7\n1\n"), nil: strings.NewReader("8\n1\n"), "reader": failingReader} {
		count, got := 0, make(chan any)
		go func() {
			defer func() { got <- recover() }()
			for _, err := range json.For[trap](parallel).Lines(io.MultiReader(repeated("", "1\n", before, ""), rest)) {
				if err == nil {
					count++
				}
			}
			panic("the loop has ended")
		}()
		if value := <-got; value != want || count != before {
			t.Errorf("got %v after %d records, want %v", value, count, want)
		}
	}
}

func ExampleParallel() {
	r := strings.NewReader("{\"id\":1}\n{\"id\":2}\n")
	events := json.For[Event](json.New(json.Parallel(0)))
	for event, err := range events.Lines(r) {
		fmt.Println(event.ID, err)
	}
	// Output:
	// 1 <nil>
	// 2 <nil>
}
