package decode

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// planQuoted changes the plan for a scalar that lies inside a string: a numeric
// key, or a field with the "string" option.
func (e *Engine) planQuoted(pl *plan) {
	switch {
	case isNumeric(pl.kind) && (pl.quoted || e.Flags.Has(behavior.StringifyNumbers)):
		pl.decode, pl.quick = (*Decoder).quotedNumber, notQuick
	case !pl.quoted || pl.isKey || e.V2:
	case pl.kind == reflect.Pointer:
		pl.decode = (*Decoder).quotedPointer
	case layout.Scalar(pl.kind):
		pl.decode, pl.quick = (*Decoder).quotedBoolOrString, notQuick
	}
}

// tryQuotedNumber is the quick attempt at quotedNumber. It declines by returning cursor 0.
func (d *Decoder) tryQuotedNumber(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '"' {
		return 0
	}
	if isInteger(pl.kind) {
		v, end := d.tryInteger(pl, i+1)
		if end != 0 && d.At(end) == '"' {
			pl.storeInteger(p, v)
			return end + 1
		}
	} else if isFloat(pl.kind) {
		f, end := d.TryFloat(i + 1)
		if end != 0 && d.At(end) == '"' && pl.size == 8 {
			mem.Set(p, f)
			return end + 1
		}
	}
	return 0
}

func (d *Decoder) quotedNumber(pl *plan, p unsafe.Pointer, i int) int {
	if end := d.tryQuotedNumber(pl, p, i); end != 0 {
		return end
	}
	if d.At(i) != '"' {
		return d.mismatch(pl, p, i)
	}
	start := d.Offset(i)
	text, i := d.String(i)
	switch {
	case i == wire.Failed:
		return i
	case d.V2 && wire.IsNumber(text) && pl.storeNumeral(p, text):
		return i
	case d.V2:
		return d.delegateFrom(pl, p, start)
	case string(text) == "null" && (!pl.isKey || behavior.NullKeyIsZero), pl.storeNumeral(p, text):
		return i
	}
	return d.badValue(pl, start, i, "number ", text, nil)
}

func (d *Decoder) quotedBoolOrString(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '"' {
		return d.mismatch(pl, p, i)
	}
	start := d.Offset(i)
	text, i := d.String(i)
	switch {
	case i == wire.Failed:
		return i
	case pl.kind == reflect.String:
		return d.storeInnerString(pl, (*string)(p), text, start, i)
	case string(text) == "true" || string(text) == "false":
		mem.Set(p, string(text) == "true")
	case string(text) != "null":
		return d.badValue(pl, start, i, "string ", d.Data[start:d.Offset(i)], strconv.ErrSyntax)
	}
	return i
}

// storeInnerString stores the string that text spells. The outer one lies from an offset up to cursor i.
func (d *Decoder) storeInnerString(pl *plan, target *string, text []byte, start, i int) int {
	inner, ok := wire.Unquote(text)
	if ok && inner != "null" && !strings.Contains(inner, "\ufffd") {
		*target = inner
		return i
	}

	// What becomes of null and of half a surrogate pair is encoding/json's to say, as are the errors.
	holder := struct {
		S string `json:",string"`
	}{*target}
	err := json.Unmarshal([]byte(`{"S":`+string(d.Data[start:d.Offset(i)])+`}`), &holder)
	if err != nil {
		return d.badValue(pl, start, i, "string", nil, errors.Unwrap(err))
	}
	*target = holder.S
	return i
}

// quotedPointer is pointer under the "string" option, where "null" is nil too.
func (d *Decoder) quotedPointer(pl *plan, p unsafe.Pointer, i int) int {
	start, errorsBefore := d.Offset(i), d.errorCount
	i = d.pointer(pl, p, i)
	if i == wire.Failed || d.errorCount != errorsBefore || !pl.elem.quoted || pl.elem.kind == reflect.Interface {
		return i
	}
	if string(d.Data[start:d.Offset(i)]) == `"null"` {
		mem.Set[unsafe.Pointer](p, nil)
	}
	return i
}
