package decode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

func (d *Decoder) bool(pl *plan, p unsafe.Pointer, i int) int {
	c := d.At(i)
	if c != 't' && c != 'f' {
		return d.mismatch(pl, p, i)
	}
	*(*bool)(p) = c == 't'
	return d.Keyword(i)
}

func (d *Decoder) string(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '"' {
		return d.mismatch(pl, p, i)
	}
	*(*string)(p), i = d.text(i)
	return i
}

// text reads the string at i.
func (d *Decoder) text(i int) (string, int) {
	i++
	end := d.NextSpecialByte(i)
	n, to := end-i, d.free
	second := (n - 1) &^ 31 // where the last 32 bytes start, or negative
	if d.At(end) != '"' || uint(second) > 32 || second+32 >= d.room || d.ZeroCopy {
		return d.otherText(i, end)
	}
	// Copying one part twice is quicker than guessing wrong whether there are two.
	mem.Copy32(to, d.Addr(i))
	mem.Copy32(unsafe.Add(to, second), d.Addr(i+second))
	d.free, d.room = unsafe.Add(to, n), d.room-n
	return unsafe.String((*byte)(to), n), end + 1
}

// otherText is the complete function behind text, for a string that starts at i and first stops at end.
func (d *Decoder) otherText(i, end int) (string, int) {
	if d.At(end) != '"' {
		text, next := d.Unescape(i)
		return mem.String(d.clone(text, next)), next
	}
	if d.ZeroCopy {
		return mem.String(d.Data[d.Offset(i):d.Offset(end)]), end + 1
	}
	return mem.String(d.clone(d.Text(i, end), end)), end + 1
}

func (pl *plan) signed() bool { return pl.kind <= reflect.Int64 }

func (d *Decoder) integer(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '-' {
		if v, end := d.TryUint(i); end != 0 && v <= pl.limit {
			pl.storeInteger(p, v)
			return end
		}
	} else if v, end := d.TryUint(i + 1); end != 0 && pl.signed() && v <= pl.limit {
		pl.storeInteger(p, -v)
		return end
	}
	return d.anyNumeral(pl, p, i)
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
	if f, end := d.TryFloat(i); end != 0 {
		if pl.size == 8 {
			*(*float64)(p) = f
			return end
		}
		if f, ok := wire.Narrow(f); ok {
			*(*float32)(p) = f
			return end
		}
	}
	return d.anyNumeral(pl, p, i)
}

func startsNumber(c byte) bool { return c == '-' || c-'0' <= 9 }

// anyNumeral is the complete function behind integer and float.
func (d *Decoder) anyNumeral(pl *plan, p unsafe.Pointer, i int) int {
	if !startsNumber(d.At(i)) {
		return d.mismatch(pl, p, i)
	}
	at := d.Offset(i)
	text, i := d.Number(i)
	if i != wire.Failed {
		d.storeNumeral(pl, p, text, at, i)
	}
	return i
}

// storeNumeral parses text, from the value at an offset that ends at cursor i, with strconv.
func (d *Decoder) storeNumeral(pl *plan, p unsafe.Pointer, text []byte, at, i int) {
	var v uint64
	var err error
	switch s, bits := mem.String(text), 8*int(pl.size); {
	case pl.kind >= reflect.Float32:
		var f float64
		if f, err = strconv.ParseFloat(s, bits); err == nil {
			pl.value(p).SetFloat(f)
			return
		}
	case pl.signed():
		var n int64
		n, err = strconv.ParseInt(s, 10, bits)
		v = uint64(n)
	default:
		v, err = strconv.ParseUint(s, 10, bits)
	}
	if err != nil {
		d.typeFault(pl.typ, at, d.Offset(i), "number ", text, nil)
	} else {
		pl.storeInteger(p, v)
	}
}

// number decodes a json.Number, which may also be given as a string.
func (d *Decoder) number(pl *plan, p unsafe.Pointer, i int) int {
	at, c := d.Offset(i), d.At(i)
	var text []byte
	switch {
	case startsNumber(c) && !pl.quoted:
		text, i = d.Number(i)
	case c == '"':
		if text, i = d.String(i); i != wire.Failed && !wire.IsNumber(text) {
			return d.notNumber(pl, d.Data[at:d.Offset(i)], at, i)
		}
	case c == 'n' || !compat.V2:
		return d.mismatch(pl, p, i)
	default: // V2 gives this error no place
		d.fault(at, asItIs, func() error { return &json.UnmarshalTypeError{Value: kindName(c), Type: pl.typ} })
		return d.Skip(i)
	}
	*(*string)(p) = mem.String(d.clone(text, i))
	return i
}

func (d *Decoder) notNumber(pl *plan, quoted []byte, at, i int) int {
	if !compat.V2 {
		return d.fail(at, i, asItIs, fmt.Errorf("json: invalid number literal, trying to unmarshal %q into Number", quoted))
	}
	err := &json.UnmarshalTypeError{Value: "string " + string(quoted), Type: pl.typ}
	compat.SetCause(err, strconv.ErrSyntax)
	return d.fail(at, i, asItIs, err)
}

func (d *Decoder) pointer(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == 'n' {
		*(*unsafe.Pointer)(p) = nil
		return d.Keyword(i)
	}
	return pl.elem.decode(d, pl.elem, d.follow(pl.elem, p, i), i)
}

// unexportedPointer is pointer for an embedded field that null cannot reset before V2.
func (d *Decoder) unexportedPointer(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == 'n' {
		return d.Keyword(i)
	}
	return d.pointer(pl, p, i)
}

// follow returns the pointer at p, having pointed it to a new target if it was nil.
func (d *Decoder) follow(target *plan, p unsafe.Pointer, i int) unsafe.Pointer {
	if *(*unsafe.Pointer)(p) == nil {
		*(*unsafe.Pointer)(p) = d.new(target, i)
	}
	return *(*unsafe.Pointer)(p)
}
