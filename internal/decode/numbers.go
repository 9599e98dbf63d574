package decode

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

func (pl *plan) signed() bool { return pl.kind <= reflect.Int64 }

func (d *Decoder) integer(pl *plan, p unsafe.Pointer, i int) int {
	v, end := d.tryInteger(pl, i)
	if end == 0 {
		return d.numeral(pl, p, i)
	}
	pl.storeInteger(p, v)
	return end
}

// tryInteger is the quick attempt at an integer that fits pl. It declines by returning cursor 0.
func (d *Decoder) tryInteger(pl *plan, i int) (v uint64, next int) {
	negative := d.At(i) == '-'
	v, next = d.TryUint(i + int(mem.Bit(negative)))
	if v > pl.maxUint || negative && !pl.signed() {
		return 0, 0
	}
	if negative {
		v = -v
	}
	return v, next
}

func (pl *plan) storeInteger(p unsafe.Pointer, v uint64) {
	switch pl.size {
	case 8:
		*(*uint64)(p) = v
	case 4:
		*(*uint32)(p) = uint32(v)
	case 2:
		*(*uint16)(p) = uint16(v)
	default:
		*(*uint8)(p) = uint8(v)
	}
}

func (d *Decoder) float(pl *plan, p unsafe.Pointer, i int) int {
	f, end := d.TryFloat(i)
	if end != 0 && pl.size == 8 {
		mem.Set(p, f)
		return end
	}
	if end != 0 && storeNarrowed(p, f) {
		return end
	}
	return d.numeral(pl, p, i)
}

// storeNarrowed stores f in the float32 at p, unless rounding it again might be wrong.
func storeNarrowed(p unsafe.Pointer, f float64) bool {
	narrow, ok := wire.Narrow(f)
	if ok {
		mem.Set(p, narrow)
	}
	return ok
}

// parseFloat is the complete function behind TryFloat. It too declines by returning cursor 0.
func (d *Decoder) parseFloat(i, bits int) (f float64, next int) {
	if !startsNumber(d.At(i)) {
		return 0, 0
	}
	text, next := d.Number(i)
	f, err := strconv.ParseFloat(mem.String(text), bits)
	if err != nil {
		return 0, 0
	}
	return f, next
}

// numeral is the complete function behind integer and float.
func (d *Decoder) numeral(pl *plan, p unsafe.Pointer, i int) int {
	if !startsNumber(d.At(i)) {
		return d.mismatch(pl, p, i)
	}
	start := d.Offset(i)
	text, i := d.Number(i)
	switch {
	case i == wire.Failed || pl.storeNumeral(p, text):
		return i
	case d.V2:
		return d.delegateFrom(pl, p, start)
	case behavior.HugeFloatIsClamped && isFloat(pl.kind):
		pl.storeLargest(p, text[0] == '-')
	}
	return d.badValue(pl, start, i, "number ", text, nil)
}

// storeNumeral parses text with strconv, and reports whether it fits pl.
func (pl *plan) storeNumeral(p unsafe.Pointer, text []byte) bool {
	s, bits := mem.String(text), 8*int(pl.size)
	var v uint64
	var err error
	switch {
	case isFloat(pl.kind):
		f, err := strconv.ParseFloat(s, bits)
		if err == nil {
			pl.value(p).SetFloat(f)
		}
		return err == nil
	case pl.signed():
		var n int64
		n, err = strconv.ParseInt(s, 10, bits)
		v = uint64(n)
	default:
		v, err = strconv.ParseUint(s, 10, bits)
	}
	if err == nil {
		pl.storeInteger(p, v)
	}
	return err == nil
}

func (pl *plan) storeLargest(p unsafe.Pointer, negative bool) {
	largest := math.MaxFloat64
	if pl.size == 4 {
		largest = math.MaxFloat32
	}
	if negative {
		largest = -largest
	}
	pl.value(p).SetFloat(largest)
}

// number decodes a json.Number, which may also be given as a string.
func (d *Decoder) number(pl *plan, p unsafe.Pointer, i int) int {
	start, c := d.Offset(i), d.At(i)
	var text []byte
	switch {
	case startsNumber(c) && !pl.quoted && !d.Flags.Has(behavior.StringifyNumbers):
		text, i = d.Number(i)
	case c == 'n' || d.V2 || c != '"' && !behavior.TypeErrorsForAll:
		return d.mismatch(pl, p, i)
	case c != '"': // the error has no place
		err := &json.UnmarshalTypeError{Value: kindName(c), Type: pl.typ}
		return d.recordError(unfit(pl, start, err), d.Skip(i))
	default:
		text, i = d.String(i)
		if i != wire.Failed && !wire.IsNumber(text) {
			return d.recordFatal(notNumber(pl, start, d.Data[start:d.Offset(i)]), i)
		}
	}
	if i != wire.Failed {
		mem.Set(p, mem.String(d.clone(text, i)))
	}
	return i
}

// notNumber returns the record for a string at an offset that is no json.Number.
func notNumber(pl *plan, start int, quoted []byte) failure.Record {
	if !behavior.TypeErrorsForAll {
		return unfit(pl, start, fmt.Errorf("json: invalid number literal, trying to unmarshal %q into Number", quoted))
	}
	err := &json.UnmarshalTypeError{Value: "string " + string(quoted), Type: pl.typ}
	setCause(err, strconv.ErrSyntax)
	return unfit(pl, start, err)
}
