package json

import (
	"maps"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
)

// An Option makes a [Codec] differ from encoding/json in one way. Of two that
// set the same thing, the later holds. The zero Option changes nothing.
type Option struct{ apply func(*Codec) }

// New returns a Codec with the given options. A Codec studies each type the
// first time that it meets it, so make one and keep it.
func New(opts ...Option) *Codec { return standard.With(opts...) }

// With returns a new Codec with c's options and then the given ones. It does not change c.
func (c *Codec) With(opts ...Option) *Codec {
	derived := &Codec{style: c.style, records: c.records}
	derived.decoder.Options, derived.encoder.Options = c.decoder.Options, c.encoder.Options
	derived.decoder.Config = c.decoder.Config
	derived.decoder.Config.Converters = maps.Clone(c.decoder.Config.Converters)
	for _, o := range opts {
		if o.apply != nil {
			o.apply(derived)
		}
	}
	derived.encoder.Config = derived.decoder.Config
	return derived
}

// bothWays is an Option for decoding and encoding alike.
func bothWays(set func(*layout.Config)) Option {
	return Option{func(c *Codec) { set(&c.decoder.Config) }}
}

// DisallowUnknownFields makes it an error for a key to match no field of a
// struct, unless the struct has a field that collects unknown members.
func DisallowUnknownFields() Option { return Option{func(c *Codec) { c.decoder.RejectUnknown = true }} }

// DisallowDuplicateKeys makes it an [ErrDuplicateKey] for an object to have a
// key twice, even in a part that is skipped, or to have two keys for one field.
func DisallowDuplicateKeys() Option {
	return Option{func(c *Codec) { c.decoder.RejectDuplicates = true }}
}

// DisallowInvalidUTF8 makes it an [ErrInvalidUTF8] for a string in the input to
// hold invalid UTF-8 or half a surrogate pair, which otherwise become U+FFFD.
func DisallowInvalidUTF8() Option {
	return Option{func(c *Codec) { c.decoder.RejectInvalidUTF8 = true }}
}

// ExactCase matches a key to a field only if their case is the same.
func ExactCase() Option { return Option{func(c *Codec) { c.decoder.ExactCase = true }} }

// UseNumber decodes numbers in interfaces as [Number] and not as float64.
func UseNumber() Option { return Option{func(c *Codec) { c.decoder.UseNumber = true }} }

// UseInt64 decodes a number in an interface as an int64 if it fits and has no
// fraction or exponent. Others are float64, or [Number] with [UseNumber].
func UseInt64() Option { return Option{func(c *Codec) { c.decoder.UseInt64 = true }} }

// MaxDepth makes it an [ErrTooDeep] for arrays and objects in the input to nest
// more than n deep. The default, and the most, is 10,000. If n is not positive
// the default holds.
func MaxDepth(n int) Option {
	return Option{func(c *Codec) { c.decoder.MaxDepth = min(max(n, 0), failure.MaxDepth) }}
}

// MaxBytes makes it an [ErrTooLarge] for a document, or one value of a stream,
// to be longer than n bytes. If n is not positive the default holds:
// [MaxRecordSize] for [Lines], [Elements] and [Members], and otherwise no limit.
func MaxBytes(n int) Option { return Option{func(c *Codec) { c.decoder.MaxBytes = max(n, 0) }} }

// ZeroCopy lets the strings, map keys and RawMessages that [Codec.Unmarshal]
// and [Codec.Get] make point into its input, which saves copying them.
//
// Such a result is good only for as long as the input stays as it is. Do not
// change, reuse or release the input while any part of the result is in use,
// and remember that keeping one string keeps the whole input in memory. Use
// [strings.Clone] on what has to live longer.
//
// The option has no effect on calls that read from an [io.Reader], whose buffers
// are reused: their results always own their memory.
func ZeroCopy() Option { return Option{func(c *Codec) { c.decoder.ZeroCopy = true }} }

// AliasesInput reports whether c has the option [ZeroCopy]. Code that is handed
// a Codec asks this before it lets Unmarshal see a buffer that will be reused.
func (c *Codec) AliasesInput() bool { return c.decoder.ZeroCopy }

// NoHTMLEscape writes <, > and & in strings as they are.
func NoHTMLEscape() Option { return Option{func(c *Codec) { c.style |= encode.NoHTMLEscape }} }

// UnsortedMaps writes the members of a map in any order, which is faster.
func UnsortedMaps() Option { return Option{func(c *Codec) { c.encoder.UnsortedMaps = true }} }

// NilAsEmpty writes a nil slice as [], a nil []byte as "" and a nil map as {}, and not as null.
func NilAsEmpty() Option {
	return Option{func(c *Codec) { c.encoder.NilSliceAsEmpty, c.encoder.NilMapAsEmpty = true, true }}
}

// NonFiniteAsNull writes NaN and the infinities as null, which otherwise are errors.
func NonFiniteAsNull() Option { return Option{func(c *Codec) { c.encoder.NonFiniteAsNull = true }} }

// FieldNames names each field whose json tag gives no name by calling rule on
// its Go name. [SnakeCase] and [CamelCase] are such rules.
func FieldNames(rule func(goName string) string) Option {
	return bothWays(func(c *layout.Config) { c.Rename = rule })
}

// The named formats, for [TimeFormat], [DurationFormat] and the tag `brisk:"format=..."`.
const (
	FormatUnix      = layout.Unix      // "unix": a time as seconds since 1970
	FormatUnixMilli = layout.UnixMilli // "unixmilli": a time as milliseconds since 1970
	FormatUnits     = layout.Units     // "units": a duration as a string such as "1.5s"
	FormatSeconds   = layout.Seconds   // "sec": a duration as a number of seconds
	FormatMillis    = layout.Millis    // "milli": a duration as a number of milliseconds
)

// TimeFormat sets how a [time.Time] is written and read: [FormatUnix],
// [FormatUnixMilli], a layout of package time, or one of the names RFC3339,
// RFC3339Nano, RFC1123, DateTime, DateOnly and TimeOnly. A field's own format
// comes first. With any other format, each time is an error.
func TimeFormat(format string) Option {
	return bothWays(func(c *layout.Config) { c.TimeFormat = format })
}

// DurationFormat sets how a [time.Duration] is written and read: [FormatUnits],
// [FormatSeconds] or [FormatMillis]. A field's own format comes first. With any
// other format, each duration is an error.
func DurationFormat(format string) Option {
	return bothWays(func(c *layout.Config) { c.DurationFormat = format })
}

// EncodeFunc has values of type T written by f, in place of T's methods. f
// appends one JSON value to dst, which it must not keep. It is not called for
// map keys, nor for a nil pointer or interface, which is written as null.
func EncodeFunc[T any](f func(dst []byte, v T) ([]byte, error)) Option {
	kind := reflect.TypeFor[T]().Kind()
	nilable := kind == reflect.Pointer || kind == reflect.Interface
	return converting[T](func(c *layout.Converter) {
		c.Append = func(dst []byte, p unsafe.Pointer) ([]byte, error) {
			if nilable && *(*unsafe.Pointer)(p) == nil {
				return append(dst, "null"...), nil
			}
			return f(dst, *(*T)(p))
		}
	})
}

// DecodeFunc has values of type T read by f, in place of T's methods. f gets
// one valid JSON value, and must copy what it keeps of it. It is not called for
// map keys, nor for null, which gives the zero T.
func DecodeFunc[T any](f func(data []byte) (T, error)) Option {
	return converting[T](func(c *layout.Converter) {
		c.Parse = func(data []byte, p unsafe.Pointer) (err error) {
			var v T
			if string(data) != "null" {
				v, err = f(data)
			}
			if err == nil {
				*(*T)(p) = v
			}
			return err
		}
	})
}

// converting is an Option that changes the Converter for T.
func converting[T any](change func(*layout.Converter)) Option {
	return bothWays(func(c *layout.Config) {
		if c.Converters == nil {
			c.Converters = make(map[reflect.Type]layout.Converter)
		}
		converter := c.Converters[reflect.TypeFor[T]()]
		change(&converter)
		c.Converters[reflect.TypeFor[T]()] = converter
	})
}
