package decode

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// lend returns the value at i for a user's function. That ought not to keep it,
// but one that does must not come to see pooled memory.
func (d *Decoder) lend(i int) (raw []byte, next int) {
	if raw, i = d.Raw(i); d.ReusesInput {
		raw = d.clone(raw, i)
	}
	return raw, i
}

// called deals with the result of a user's function for the value at an offset, which ends at i.
func (d *Decoder) called(at, i int, f finish, err error) int {
	if err != nil {
		return d.fail(at, i, f, err)
	}
	return i
}

func (d *Decoder) unmarshaler(pl *plan, p unsafe.Pointer, i int) int {
	at := d.Offset(i)
	raw, i := d.lend(i)
	if i == wire.Failed {
		return i
	}
	return d.called(at, i, fromMethod, mem.Join(pl.pointer, p).(json.Unmarshaler).UnmarshalJSON(raw))
}

func (d *Decoder) converted(pl *plan, p unsafe.Pointer, i int) int {
	at := d.Offset(i)
	raw, i := d.lend(i)
	if i == wire.Failed {
		return i
	}
	return d.called(at, i, asItIs, pl.parse(raw, p))
}

func (d *Decoder) streamer(pl *plan, p unsafe.Pointer, i int) int {
	at := d.Offset(i)
	raw, i := d.lend(i)
	if i == wire.Failed {
		return i
	}
	settings := compat.Streamed{Quoted: pl.quoted && raw[0] != '[' && raw[0] != '{', UseNumber: d.UseNumber, RejectUnknown: d.RejectUnknown}
	return d.called(at, i, fromStreams, compat.UnmarshalStreaming(raw, mem.Join(pl.pointer, p), settings))
}

var errNotString = errors.New("JSON value must be string type")

func (d *Decoder) textUnmarshaler(pl *plan, p unsafe.Pointer, i int) int {
	if c := d.At(i); c != '"' {
		if c == 'n' && !compat.V2 && (pl.kind == reflect.Map || pl.kind == reflect.Slice) {
			pl.value(p).SetZero()
		}
		return d.refuse(pl.typ, i, errNotString)
	}
	at := d.Offset(i)
	text, i := d.String(i)
	if i == wire.Failed {
		return i
	}
	if quoted := d.Data[at+1 : d.Offset(i)-1]; !d.ReusesInput && string(quoted) == string(text) {
		text = quoted[:len(quoted):len(quoted)]
	} else {
		text = append([]byte{}, text...)
	}
	return d.called(at, i, fromText, mem.Join(pl.pointer, p).(encoding.TextUnmarshaler).UnmarshalText(text))
}

func (d *Decoder) time(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == '"' {
		end := d.NextSpecialByte(i + 1)
		if t, ok := wire.ParseTime(d.Text(i+1, end)); ok && d.At(end) == '"' {
			*(*time.Time)(p) = t
			return end + 1
		}
	}
	switch {
	case !compat.V2:
		return d.unmarshaler(pl, p, i)
	case d.At(i) != '"':
		return d.mismatch(pl, p, i)
	}
	at := d.Offset(i)
	text, i := d.String(i)
	var t time.Time
	err := t.UnmarshalText(text)
	if err == nil {
		*(*time.Time)(p) = t
	}
	return d.called(at, i, asItIs, err)
}

func (d *Decoder) rawMessage(_ *plan, p unsafe.Pointer, i int) int {
	raw, i := d.Raw(i)
	switch m := (*[]byte)(p); {
	case d.ZeroCopy:
		*m = raw
	case cap(*m) >= len(raw):
		*m = append((*m)[:0], raw...)
	default:
		*m = d.clone(raw, i)
	}
	return i
}

// optional decodes a json.Optional, whose value comes first and state at pl.offset.
func (d *Decoder) optional(pl *plan, p unsafe.Pointer, i int) int {
	state := (*uint8)(unsafe.Add(p, pl.offset))
	if d.At(i) == 'n' {
		pl.elem.value(p).SetZero()
		*state = layout.Null
		return d.Keyword(i)
	}
	*state = layout.Set
	return pl.elem.decode(d, pl.elem, p, i)
}
