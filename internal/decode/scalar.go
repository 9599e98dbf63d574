package decode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// null reads null for a variable that cannot be nil.
func (d *Decoder) null(pl *plan, p unsafe.Pointer, i int) int {
	i = d.Keyword(i)
	if i == wire.Failed || d.mergesAsV1() {
		return i
	}
	if pl.kind == reflect.String {
		mem.Set(p, "")
	} else {
		pl.value(p).SetZero()
	}
	return i
}

// nilPointer reads null for a pointer or a map.
func (d *Decoder) nilPointer(p unsafe.Pointer, i int) int {
	i = d.Keyword(i)
	if i != wire.Failed {
		mem.Set[unsafe.Pointer](p, nil)
	}
	return i
}

func (d *Decoder) bool(pl *plan, p unsafe.Pointer, i int) int {
	c := d.At(i)
	if c != 't' && c != 'f' {
		return d.mismatch(pl, p, i)
	}
	i = d.Keyword(i)
	if i != wire.Failed {
		mem.Set(p, c == 't')
	}
	return i
}

func (d *Decoder) string(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '"' {
		return d.mismatch(pl, p, i)
	}
	return d.storeString((*string)(p), i)
}

// tryPlainString reads a string that has no escapes and lies in the window. It declines by returning cursor 0.
func (d *Decoder) tryPlainString(i int) (text []byte, next int) {
	if d.At(i) != '"' {
		return nil, 0
	}
	end := d.NextSpecialByte(i + 1)
	if d.At(end) != '"' {
		return nil, 0
	}
	return d.Text(i+1, end), end + 1
}

func (d *Decoder) pointer(pl *plan, p unsafe.Pointer, i int) int {
	switch {
	case d.At(i) != 'n':
		return pl.elem.decode(d, pl.elem, d.follow(pl.elem, p, i), i)
	case pl.unexported && behavior.SomeMethodsOutOfReach: // nor can it be set
		return d.Keyword(i)
	}
	return d.nilPointer(p, i)
}

func startsNumber(c byte) bool { return c == '-' || c-'0' <= 9 }

// startsValue reports whether some value starts with c.
func startsValue(c byte) bool {
	return startsNumber(c) || c == '"' || c == '[' || c == '{' || c == 't' || c == 'f' || c == 'n'
}
