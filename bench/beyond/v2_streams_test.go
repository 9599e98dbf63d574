//go:build go1.27 && goexperiment.jsonv2

package beyond

import (
	"bytes"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"io"
	"slices"
	"testing"

	"github.com/briskgo/brisk/bench/workload"
	briskv2 "github.com/briskgo/brisk/json/v2"
)

// These types decode themselves by calling back into their library.
type (
	briskCaller[T any] struct{ value T }
	stdCaller[T any]   struct{ value T }
)

func (c *briskCaller[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return briskv2.UnmarshalDecode(dec, &c.value)
}

func (c *stdCaller[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return stdv2.UnmarshalDecode(dec, &c.value)
}

// BenchmarkV2Streams times json/v2's calls that read from a stream, on 1 MB of records.
func BenchmarkV2Streams(b *testing.B) {
	b.Run("ticks", timeV2Streams[workload.Tick]("short-rows"))
	b.Run("orders", timeV2Streams[order]("orders"))
}

func timeV2Streams[T any](documents string) func(*testing.B) {
	return func(b *testing.B) {
		all := records(b, documents)
		lines, array := bytes.Join(all, []byte("\n")), slices.Concat([]byte("["), bytes.Join(all, []byte(",")), []byte("]"))
		run := func(name string, once func() error) {
			b.Run(name, func(b *testing.B) { timeAfterWarmUp(b, int64(len(lines)), once) })
		}
		var body plainReader
		readEach := func(read func(io.Reader, any, ...stdv2.Options) error) error {
			_, err := each(func(n int, v *T) error {
				if n == len(all) {
					return io.EOF
				}
				body.Reset(all[n])
				return read(&body, v)
			})
			return err
		}
		decodeEach := func(decode func(*jsontext.Decoder, any, ...stdv2.Options) error) error {
			dec := jsontext.NewDecoder(bytes.NewReader(lines))
			_, err := each(func(_ int, v *T) error { return decode(dec, v) })
			return err
		}

		run("UnmarshalRead/brisk", func() error { return readEach(briskv2.UnmarshalRead) })
		run("UnmarshalRead/std", func() error { return readEach(stdv2.UnmarshalRead) })
		run("UnmarshalDecode/brisk", func() error { return decodeEach(briskv2.UnmarshalDecode) })
		run("UnmarshalDecode/std", func() error { return decodeEach(stdv2.UnmarshalDecode) })
		unmarshalEach := func(unmarshal func([]byte, any, ...stdv2.Options) error, target func() any) error {
			for _, record := range all {
				if err := unmarshal(record, target()); err != nil {
					return err
				}
			}
			return nil
		}
		run("lone-callback/brisk", func() error { return unmarshalEach(briskv2.Unmarshal, func() any { return new(briskCaller[T]) }) })
		run("lone-callback/std", func() error { return unmarshalEach(stdv2.Unmarshal, func() any { return new(stdCaller[T]) }) })
		fields := slices.Concat([]byte(`[{"V":`), bytes.Join(all, []byte(`},{"V":`)), []byte("}]"))
		run("field-callback/brisk", func() error { return briskv2.Unmarshal(fields, new([]struct{ V briskCaller[T] })) })
		run("field-callback/std", func() error { return stdv2.Unmarshal(fields, new([]struct{ V stdCaller[T] })) })
		run("callback/brisk", func() error { return briskv2.Unmarshal(array, new([]briskCaller[T])) })
		run("callback/std", func() error { return stdv2.Unmarshal(array, new([]stdCaller[T])) })
	}
}
