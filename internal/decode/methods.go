package decode

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

func (pl *plan) callJSON(p unsafe.Pointer, raw []byte) error {
	return mem.Join(pl.pointer, p).(json.Unmarshaler).UnmarshalJSON(raw)
}

func (pl *plan) callText(p unsafe.Pointer, text []byte) error {
	return mem.Join(pl.pointer, p).(encoding.TextUnmarshaler).UnmarshalText(text)
}

// afterCall deals with the result of a user's function for the value between two
// offsets. It returns the cursor to go on with.
func (d *Decoder) afterCall(pl *plan, start, end, next int, err error) int {
	if err == nil {
		return next
	}
	return d.recordFatal(failure.Record{Kind: failure.MethodFailed, Offset: start, End: end, Type: pl.typ, Method: pl.method, Cause: err}, next)
}

// lend returns a part of Data, which ends near cursor i, for a user's function.
// That ought not to keep it, but one that does must not come to see other input.
func (d *Decoder) lend(raw []byte, i int) []byte {
	switch {
	case !d.ReusesInput:
		return raw
	case d.Arena != nil:
		return bytes.Clone(raw)
	}
	return d.clone(raw, i)
}

// raw checks the value at i and returns its text in Data.
func (d *Decoder) raw(i int) (text []byte, next int) {
	start := d.Offset(i)
	if start == d.start && d.checkedEnd != 0 { // the top-level value, which Value has checked
		text = trimEnd(d.Data[start:d.checkedEnd])
		return text[:len(text):len(text)], d.Seek(start + len(text))
	}
	if _, end := d.tryPlainString(i); end != 0 {
		return d.Data[start:d.Offset(end):d.Offset(end)], end
	}
	text, next = d.Raw(i)
	if next == wire.Failed && d.V2 && d.Failure.Kind != failure.TooDeep {
		// json/v2 words the error as it does for any value that it reads whole.
		whole := &plan{variant: variant{typ: rawMessageType}, method: method.JSON}
		return nil, d.delegateFrom(whole, unsafe.Pointer(new(json.RawMessage)), start)
	}
	return text, next
}

// handOver gives the whole value at i to an UnmarshalJSON method, a format or a DecodeFunc.
func (d *Decoder) handOver(pl *plan, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	raw, i := d.raw(i)
	if i == wire.Failed {
		return i
	}
	raw = d.lend(raw, i)
	end := start + len(raw)

	// The function may call Unmarshal for each level of its value, and each such
	// call holds a Decoder. If there are many levels, this one gives up its buffers.
	deep := d.SkippedDeep
	if deep {
		d.SkippedDeep, d.nestsCalls = false, true
		d.Park()
		d.parkWorkspace()
	}
	var err error
	if pl.parse != nil {
		err = pl.parse(raw, p)
	} else {
		err = pl.callJSON(p, raw)
	}
	if deep {
		d.resumeWorkspace()
		i = d.Resume(end)
	}
	return d.afterCall(pl, start, end, i, err)
}

var errNotString = errors.New("JSON value must be string type")

// textUnmarshaler decodes a type that has UnmarshalText.
func (d *Decoder) textUnmarshaler(pl *plan, p unsafe.Pointer, i int) int {
	switch c := d.At(i); {
	case c == 'n' && behavior.NullClearsTextLists && (pl.kind == reflect.Map || pl.kind == reflect.Slice):
		pl.value(p).SetZero()
		return d.Keyword(i)
	case c == 'n' || c != '"' && d.V2:
		return d.mismatch(pl, p, i)
	case c != '"':
		return d.refuse(pl.typ, false, i, errNotString)
	}
	start := d.Offset(i)
	text, i := d.String(i)
	if i == wire.Failed {
		return i
	}
	end := d.Offset(i)
	input := d.Data[start+1 : end-1 : end-1]
	if len(text) > 0 && bytes.Equal(input, text) {
		text = d.lend(input, i)
	} else {
		text = append([]byte{}, text...) // out of the Scanner's memory, and never nil
	}
	return d.afterCall(pl, start, end, i, pl.callText(p, text))
}

func (d *Decoder) time(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) == '"' {
		end := d.NextSpecialByte(i + 1)
		t, ok := wire.ParseTime(d.Text(i+1, end))
		if ok && d.At(end) == '"' {
			mem.Set(p, t)
			return end + 1
		}
	}
	switch {
	case !behavior.TimeIsText:
		return d.handOver(pl, p, i)
	case d.At(i) != '"' || d.V2:
		return d.mismatch(pl, p, i)
	}
	start := d.Offset(i)
	text, i := d.String(i)
	var t time.Time
	err := t.UnmarshalText(text)
	if err != nil {
		return d.recordError(unfit(pl, start, err), i)
	}
	mem.Set(p, t)
	return i
}

func (d *Decoder) rawMessage(_ *plan, p unsafe.Pointer, i int) int {
	raw, i := d.raw(i)
	switch message := (*[]byte)(p); {
	case i == wire.Failed:
	case d.ZeroCopy:
		*message = raw
	case cap(*message) >= len(raw):
		*message = append((*message)[:0], raw...)
	default:
		*message = d.clone(raw, i)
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

func trimEnd(data []byte) []byte { return bytes.TrimRight(data, " \t\r\n") }
