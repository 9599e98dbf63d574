package decode

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// quoted decodes a scalar from inside a string: a numeric key, or with V2 a
// field that has the "string" option.
func (d *Decoder) quoted(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '"' {
		return d.mismatch(pl, p, i)
	}
	at := d.Offset(i)
	text, i := d.String(i)
	switch s := mem.String(text); {
	case i == wire.Failed || s == "null" && compat.V2:
	case pl.kind == reflect.Bool && (s == "true" || s == "false"):
		*(*bool)(p) = s == "true"
	case pl.kind == reflect.Bool:
		d.typeFault(pl.typ, at, d.Offset(i), "string ", d.Data[at:d.Offset(i)], strconv.ErrSyntax)
	case pl.kind == reflect.String:
		inner, ok := wire.Unquote(text)
		if !ok || strings.Contains(inner, "\ufffd") { // perhaps for half a surrogate pair
			if err := compat.UnquoteError(text); err != nil {
				d.typeFault(pl.typ, at, d.Offset(i), "string", nil, err)
				break
			}
		}
		*(*string)(p) = inner
	default:
		d.storeNumeral(pl, p, text, at, i)
	}
	return i
}

// quotedPointer is pointer under the "string" option of V2, where "null" is nil too.
func (d *Decoder) quotedPointer(pl *plan, p unsafe.Pointer, i int) int {
	at, faults := d.Offset(i), d.count
	i = d.pointer(pl, p, i)
	if i != wire.Failed && d.count == faults && pl.elem.quoted && pl.elem.kind != reflect.Interface &&
		string(d.Data[at:d.Offset(i)]) == `"null"` {
		*(*unsafe.Pointer)(p) = nil
	}
	return i
}

// quotedV1 decodes a scalar or a pointer to one under the "string" option before V2.
func (d *Decoder) quotedV1(wrapper *plan, p unsafe.Pointer, i int) int {
	pl, at := wrapper.elem, d.Offset(i)
	if c := d.At(i); c == 'n' {
		return pl.decode(d, pl, p, i)
	} else if c != '"' {
		if startsNumber(c) { // one that is out of range is the first fault
			d.anyNumber(new(any), i)
			i = d.Seek(at)
		}
		d.fault(at, asItIs, func() error {
			return fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal unquoted value into %v", pl.typ)
		})
		return d.Skip(i)
	}
	item, i := d.String(i)
	misuse := func() error {
		return fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal %q into %v", item, pl.typ)
	}
	if len(item) == 0 {
		d.fault(at, asItIs, misuse)
		return i
	}
	s, c := mem.String(item), item[0]
	if pl.kind == reflect.Pointer && c != 'n' {
		pl, p = pl.elem, d.follow(pl.elem, p, i)
	}
	isNumber := pl.typ == reflect.TypeFor[json.Number]()
	switch {
	case pl.method == compat.JSON:
		return d.called(at, i, fromMethod, mem.Join(pl.pointer, p).(json.Unmarshaler).UnmarshalJSON(d.clone(item, i)))
	case s == "null":
		if pl.kind == reflect.Pointer {
			*(*unsafe.Pointer)(p) = nil
		}
	case c == '"':
		// Here alone \' is an escape too.
		inner, ok := wire.Unquote([]byte(strings.ReplaceAll(strings.ReplaceAll(s, `\\`, `\u005c`), `\'`, `'`)))
		switch {
		case !ok:
			return d.fail(at, i, asItIs, misuse())
		case pl.method == compat.Text:
			return d.called(at, i, fromText, mem.Join(pl.pointer, p).(encoding.TextUnmarshaler).UnmarshalText([]byte(inner)))
		case isNumber && !wire.IsNumber(mem.Bytes(inner)):
			return d.notNumber(pl, item, at, i)
		case pl.kind == reflect.String:
			*(*string)(p) = inner
		default:
			d.typeFault(pl.typ, at, d.Offset(i), "string", nil, nil)
		}
	case pl.method == compat.NoMethod && pl.kind == reflect.Bool && (s == "true" || s == "false"):
		*(*bool)(p) = c == 't'
	case pl.method == compat.Text || c == 'n' || c == 't' || c == 'f':
		d.fault(at, asItIs, misuse)
	case startsNumber(c) && isNumber:
		*(*string)(p) = string(item)
	case startsNumber(c) && pl.kind != reflect.Bool && pl.kind != reflect.String:
		d.storeNumeral(pl, p, item, at, i)
	default:
		return d.fail(at, i, asItIs, misuse())
	}
	return i
}
