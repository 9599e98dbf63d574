package decode

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// planClassicQuoted plans a field under behavior.ClassicStringOption, or reports false.
// The plan wraps that of the field without the option.
func (e *Engine) planClassicQuoted(pl *plan) bool {
	if !behavior.ClassicStringOption || !pl.quoted || pl.isKey {
		return false
	}
	if pl.kind == reflect.Pointer && e.Config.Converter(pl.typ.Elem(), pl.format).Parse != nil {
		pl.quoted = false
		return false
	}
	unquoted := pl.variant
	unquoted.quoted = false
	pl.decode, pl.elem = (*Decoder).classicQuoted, e.compile(unquoted)
	return true
}

// classicQuoted decodes a scalar, or a pointer to one, from inside a string.
func (d *Decoder) classicQuoted(wrapper *plan, p unsafe.Pointer, i int) int {
	pl, start := wrapper.elem, d.Offset(i)
	if pl.method == method.None {
		if end := d.tryQuotedNumber(pl, p, i); end != 0 {
			return end
		}
	}
	switch c := d.At(i); {
	case c == 'n':
		return pl.decode(d, pl, p, i)
	case c == '"':
		literal, next := d.String(i)
		return d.storeLiteral(pl, p, literal, start, next)
	case startsNumber(c): // one that is out of range is the first error
		i = d.anyNumber(new(any), i)
	default:
		i = d.Skip(i)
	}
	err := fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal unquoted value into %v", pl.typ)
	return d.recordError(unfit(wrapper, start, err), i)
}

// storeLiteral decodes literal, the text of the string from an offset up to cursor i.
func (d *Decoder) storeLiteral(pl *plan, p unsafe.Pointer, literal []byte, start, i int) int {
	if len(literal) == 0 {
		return d.recordError(misuse(pl, start, literal), i)
	}
	s, c := mem.String(literal), literal[0]
	if pl.kind == reflect.Pointer && c != 'n' {
		pl, p = pl.elem, d.follow(pl.elem, p, i)
	}
	switch {
	case pl.method == method.JSON:
		return d.afterCall(pl, start, d.Offset(i), i, pl.callJSON(p, []byte(s)))
	case s == "null":
		if pl.kind == reflect.Pointer {
			mem.Set[unsafe.Pointer](p, nil)
		}
	case c == '"':
		return d.storeStringLiteral(pl, p, literal, start, i)
	case pl.method == method.None && pl.kind == reflect.Bool && (s == "true" || s == "false"):
		mem.Set(p, c == 't')
	case pl.method == method.Text || c == 'n' || c == 't' || c == 'f':
		return d.recordError(misuse(pl, start, literal), i)
	case startsNumber(c) && pl.typ == numberType:
		mem.Set(p, string(literal))
	case !startsNumber(c) || !isNumeric(pl.kind):
		return d.recordFatal(misuse(pl, start, literal), i)
	case !pl.storeNumeral(p, literal):
		i = d.badValue(pl, start, i, "number ", literal, nil)
		d.first.Quoted = d.first.Quoted || d.first.Offset == start
	}
	return i
}

// singleQuotes undoes \', which is an escape only in a literal within a string.
var singleQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`)

// storeStringLiteral is storeLiteral for a literal that starts with a quote.
func (d *Decoder) storeStringLiteral(pl *plan, p unsafe.Pointer, literal []byte, start, i int) int {
	inner, ok := wire.Unquote(literal)
	if !ok {
		inner, ok = wire.Unquote([]byte(singleQuotes.Replace(string(literal))))
	}
	switch {
	case !ok:
		return d.recordFatal(misuse(pl, start, literal), i)
	case pl.method == method.Text:
		return d.afterCall(pl, start, d.Offset(i), i, pl.callText(p, []byte(inner)))
	case pl.typ == numberType && !wire.IsNumber(mem.Bytes(inner)):
		return d.recordFatal(notNumber(pl, start, literal), i)
	case pl.kind != reflect.String:
		return d.badValue(pl, start, i, "string", nil, nil)
	}
	mem.Set(p, inner)
	return i
}

func misuse(pl *plan, start int, literal []byte) failure.Record {
	r := unfit(pl, start, fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal %q into %v", literal, pl.typ))
	r.Quoted = true
	return r
}
