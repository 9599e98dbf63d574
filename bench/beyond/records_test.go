package beyond

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"testing"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	"github.com/google/go-github/v75/github"
	jsoniter "github.com/json-iterator/go"
	segmentio "github.com/segmentio/encoding/json"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

type order = workload.Order

// records returns about 1 MB of a workload's documents or, if they are arrays, of their elements.
func records(tb testing.TB, name string) (all [][]byte) {
	docs := load(tb, name)
	for n, size := 0, 0; size < 1<<20; n++ {
		doc := docs[n%len(docs)]
		var elements []std.RawMessage
		if std.Unmarshal(doc, &elements) != nil {
			elements = []std.RawMessage{doc}
		}
		for _, element := range elements {
			all = append(all, element)
		}
		size += len(doc)
	}
	return all
}

// ballast makes the collector run as seldom as it does in a service.
var ballast = make([]byte, 64<<20) //nolint:unused // its size is its use

type decoder interface{ Decode(any) error }

// The peers copy strings, as brisk does.
var decoders = []struct {
	name string
	open func(io.Reader) decoder
}{
	{"Decoder", func(r io.Reader) decoder { return json.NewDecoder(r) }},
	{"std", func(r io.Reader) decoder { return std.NewDecoder(r) }},
	{"jsoniter", func(r io.Reader) decoder { return jsoniter.ConfigCompatibleWithStandardLibrary.NewDecoder(r) }},
	{"segmentio", func(r io.Reader) decoder { return segmentio.NewDecoder(r) }},
	{"sonic", func(r io.Reader) decoder { return sonic.ConfigStd.NewDecoder(r) }},
	{"goccy", func(r io.Reader) decoder { return goccy.NewDecoder(r) }},
}

func BenchmarkRecords(b *testing.B) {
	b.Run("ticks", timeRecords[workload.Tick]("short-rows"))
	b.Run("messages", timeRecords[workload.Message]("non-latin"))
	b.Run("orders", timeRecords[order]("orders"))
	b.Run("issues", timeRecords[github.Issue]("github-issues"))
}

func timeRecords[T any](documents string) func(*testing.B) {
	return func(b *testing.B) {
		all := records(b, documents)
		lines, array := bytes.Join(all, []byte("\n")), slices.Concat([]byte("["), bytes.Join(all, []byte(",")), []byte("]"))
		run := func(name string, decode func() (int, error)) {
			b.Run(name, func(b *testing.B) {
				timeAfterWarmUp(b, int64(len(lines)), func() error {
					n, err := decode()
					if err == nil && n != len(all) {
						return fmt.Errorf("decoded %d of %d records", n, len(all))
					}
					return err
				})
			})
		}
		run("Unmarshal", func() (int, error) {
			return each(func(n int, v *T) error {
				if n == len(all) {
					return io.EOF
				}
				return json.Unmarshal(all[n], v)
			})
		})
		run("Lines", func() (int, error) { return count(json.Lines[T](bytes.NewReader(lines))) })
		run("Elements", func() (int, error) { return count(json.Elements[T](bytes.NewReader(array), "")) })
		reusing := json.For[T](json.New(json.ReuseRecords()))
		run("ReuseRecords", func() (int, error) { return count(reusing.Lines(bytes.NewReader(lines))) })
		for _, d := range decoders {
			run(d.name, func() (int, error) {
				dec := d.open(bytes.NewReader(lines))
				return each(func(_ int, v *T) error { return dec.Decode(v) })
			})
		}
	}
}

// each decodes until io.EOF. Like the iterators, it clears one variable for each record.
func each[T any](decode func(n int, v *T) error) (int, error) {
	var v, zero T
	for n := 0; ; n++ {
		v = zero
		if err := decode(n, &v); errors.Is(err, io.EOF) {
			return n, nil
		} else if err != nil {
			return n, err
		}
	}
}

func count[T any](values iter.Seq2[T, error]) (n int, _ error) {
	for _, err := range values {
		if err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

func BenchmarkWriters(b *testing.B) {
	lines := bytes.Join(records(b, "orders"), []byte("\n"))
	var orders []order
	for o, err := range json.Lines[order](bytes.NewReader(lines)) {
		if err != nil {
			b.Fatal(err)
		}
		orders = append(orders, o)
	}
	encodeAll := func(enc interface{ Encode(any) error }) (err error) {
		for i := 0; i < len(orders) && err == nil; i++ {
			err = enc.Encode(&orders[i])
		}
		return err
	}
	for _, w := range []struct {
		name  string
		write func() error
	}{
		{"WriteLines", func() error { return json.WriteLines(io.Discard, slices.Values(orders)) }},
		{"WriteElements", func() error { return json.WriteElements(io.Discard, slices.Values(orders)) }},
		{"sonic", func() error { return encodeAll(sonic.ConfigStd.NewEncoder(io.Discard)) }},
		{"goccy", func() error { return encodeAll(goccy.NewEncoder(io.Discard)) }},
	} {
		b.Run(w.name, func(b *testing.B) { timeAfterWarmUp(b, int64(len(lines)), w.write) })
	}
}
