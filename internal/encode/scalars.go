package encode

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// appendString appends s as a JSON string.
func (e *Encoder) appendString(b []byte, s string) []byte {
	b = e.reserve(b, len(s))
	n := e.escaping.TryQuote(mem.End(b), cap(b)-len(b)-vector.Slack, s)
	if n < 0 {
		return e.appendHardString(b, s)
	}
	return b[:len(b)+n]
}

// appendHardString is appendString for a string that the quick attempt has declined.
func (e *Encoder) appendHardString(b []byte, s string) []byte {
	if e.engine.RejectInvalidUTF8 && !vector.ValidUTF8(mem.Bytes(s)) {
		return e.fail(b, fault{Record: failure.Record{Kind: failure.InvalidUTF8}})
	}
	b = e.reserve(b, len(s)+len(s)/8)
	b = append(b, '"')
	b = e.escaping.Append(b, s)
	return append(b, '"')
}

// encodeQuotedString is for a string under the "string" tag option.
func encodeQuotedString(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	inner := wire.AppendString(e.scratch(), *(*string)(p), &e.escaping)
	return e.appendString(b, mem.String(inner))
}

func encodeInt64(_ *Encoder, b []byte, p unsafe.Pointer) []byte {
	return wire.AppendInt(b, *(*int64)(p))
}

func isFinite(f float64) bool { return f-f == 0 }

// appendFloat appends the float of type t at p.
func (e *Encoder) appendFloat(b []byte, t reflect.Type, p unsafe.Pointer) []byte {
	var f float64
	size := t.Bits()
	if size == 32 {
		f = float64(*(*float32)(p))
	} else {
		f = *(*float64)(p)
	}
	switch {
	case isFinite(f):
		return wire.AppendFloat(b, f, size)
	case e.engine.NonFiniteAsNull:
		return append(b, "null"...)
	}
	return e.fail(b, nonFinite(reflect.ValueOf(f).Convert(t)))
}

func nonFinite(v reflect.Value) fault {
	return fault{Record: failure.Record{Kind: failure.NonFinite, Type: v.Type()}, value: v}
}

// encodeQuotedFloat is for a float under the "string" tag option.
func encodeQuotedFloat(t reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		f := reflect.NewAt(t, p).Elem().Float()
		if !isFinite(f) {
			return e.appendFloat(b, t, p)
		}
		b = append(b, '"')
		b = wire.AppendFloat(b, f, t.Bits())
		return append(b, '"')
	}
}

func encodeByteSlice(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	data := *(*[]byte)(p)
	if data == nil && !e.engine.NilSliceAsEmpty {
		return append(b, "null"...)
	}
	return e.appendBase64(b, data)
}

func (e *Encoder) appendBase64(b, data []byte) []byte {
	b = e.reserve(b, base64.StdEncoding.EncodedLen(len(data)))
	b = append(b, '"')
	b = vector.AppendBase64(b, data)
	return append(b, '"')
}

// encodeTime is for a time.Time, whose errors name the type blamed.
func encodeTime(blamed reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		t := *(*time.Time)(p)
		b, ok := wire.AppendTime(b, t)
		if !ok {
			return e.fail(b, timeOutOfRange(t, blamed))
		}
		return b
	}
}

func timeOutOfRange(t time.Time, blamed reflect.Type) fault {
	record := failure.Record{Kind: failure.TimeOutOfRange, Type: reflect.TypeFor[time.Time]()}
	return fault{Record: record, blamed: blamed, value: reflect.ValueOf(t)}
}

// encodeNumber is for a json.Number, whose errors name the type blamed.
func encodeNumber(quoted bool, blamed reflect.Type) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		n := *(*string)(p)
		switch {
		case n == "":
			n = "0"
		case !wire.IsNumber(mem.Bytes(n)):
			record := failure.Record{Kind: failure.InvalidNumber, Type: reflect.TypeFor[json.Number](), Name: n}
			return e.fail(b, fault{Record: record, blamed: blamed, quoted: quoted})
		}
		if quoted {
			return e.appendString(b, n)
		}
		return append(e.reserve(b, len(n)), n...)
	}
}
