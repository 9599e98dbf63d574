package beyond

import (
	"bytes"
	"io"
	"slices"
	"testing"

	goccy "github.com/goccy/go-json"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

// BenchmarkShortStreams times streams of one record, where setting up counts most.
func BenchmarkShortStreams(b *testing.B) {
	b.Run("ticks", timeShortStreams[workload.Tick]("short-rows"))
	b.Run("orders", timeShortStreams[order]("orders"))
}

// A plainReader hides its kind, as the body of a request does.
type plainReader struct{ bytes.Reader }

func timeShortStreams[T any](documents string) func(*testing.B) {
	return func(b *testing.B) {
		record := records(b, documents)[0]
		line, array := slices.Concat(record, []byte("\n")), slices.Concat([]byte("["), record, []byte("]"))
		values := make([]T, 1)
		if err := json.Unmarshal(record, &values[0]); err != nil {
			b.Fatal(err)
		}
		var body plainReader
		open := func(data []byte) io.Reader {
			body.Reset(data)
			return &body
		}
		run := func(name string, once func() error) {
			b.Run(name, func(b *testing.B) {
				b.ReportAllocs()
				timeAfterWarmUp(b, int64(len(line)), once)
			})
		}

		run("read/Lines", func() error { return readLines[T](open(line)) })
		run("read/Elements", func() error { return readElements[T](open(array)) })
		for _, d := range decoders {
			run("once/"+d.name, func() error { return d.open(open(line)).Decode(new(T)) })
			if d.name == "jsoniter" {
				continue // after a last newline it reports a syntax error, not io.EOF
			}
			run("read/"+d.name, func() error {
				dec := d.open(open(line))
				_, err := each(func(_ int, v *T) error { return dec.Decode(v) })
				return err
			})
		}

		run("write/WriteLines", func() error { return json.WriteLines(io.Discard, slices.Values(values)) })
		run("write/WriteElements", func() error { return json.WriteElements(io.Discard, slices.Values(values)) })
		run("write/goccy", func() error {
			enc := goccy.NewEncoder(io.Discard)
			for value := range slices.Values(values) {
				if err := enc.Encode(&value); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

// The loops are written out, as a program has them, so that the compiler sees the iterator.
//
//go:noinline
func readLines[T any](r io.Reader) error {
	for _, err := range json.Lines[T](r) {
		if err != nil {
			return err
		}
	}
	return nil
}

//go:noinline
func readElements[T any](r io.Reader) error {
	for _, err := range json.Elements[T](r, "") {
		if err != nil {
			return err
		}
	}
	return nil
}

// BenchmarkTokens reads 1 MB of orders token by token.
func BenchmarkTokens(b *testing.B) {
	lines := bytes.Join(records(b, "orders"), []byte("\n"))
	drain := func(token func() (json.Token, error)) error {
		_, err := each(func(_ int, v *json.Token) (err error) {
			*v, err = token()
			return err
		})
		return err
	}
	b.Run("brisk", func(b *testing.B) {
		timeAfterWarmUp(b, int64(len(lines)), func() error { return drain(json.NewDecoder(bytes.NewReader(lines)).Token) })
	})
	b.Run("goccy", func(b *testing.B) {
		timeAfterWarmUp(b, int64(len(lines)), func() error { return drain(goccy.NewDecoder(bytes.NewReader(lines)).Token) })
	})
}
