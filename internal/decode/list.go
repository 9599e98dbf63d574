package decode

import (
	"encoding/base64"
	"math"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// nothing is where empty slices point.
var nothing uint64

func (d *decoder) slice(pl *plan, p unsafe.Pointer, i int) int {
	list, elem := (*mem.List)(p), pl.elem
	switch c := d.At(i); {
	case c == '[':
	case c == 'n':
		*list = nil
		return d.null(i)
	case c == '"' && elem.kind == reflect.Uint8:
		return d.base64(pl, (*[]byte)(p), i)
	default:
		return d.mismatch(pl, p, i)
	}
	i, more := d.Open(i, ']')
	if !more {
		*list = mem.MakeList(unsafe.Pointer(&nothing), 0)
		return i
	}

	// Elements that the slice has room for are decoded where they are, over what they hold.
	if cap(*list) > 0 || elem.pinned {
		before := len(*list)
		n, i := d.elements(elem, list, i)
		if d.aborted {
			n = max(n, before)
		}
		*list = (*list)[:n]
		return i
	}

	s := d.borrow(elem)
	n, i := d.elements(elem, &s.list, i)
	if s.reusable() {
		*list = mem.MakeList(elem.moveOut(d, s, n, i), n)
	} else {
		*list = s.list[:n]
	}
	d.giveBack(s)
	return i
}

// elements decodes from the first element of an array to its end, and returns
// their number. It grows list as needed, and leaves its length to the caller.
func (d *decoder) elements(elem *plan, list *mem.List, i int) (n, next int) {
	for more := true; more; n++ {
		if n == cap(*list) {
			elem.grow(list)
		}
		at := elem.at(*list, n)
		if elem.quick != quickInt64 {
			i = elem.decode(d, elem, at, i)
		} else if v, end := d.Natural(i); end != 0 && v <= math.MaxInt64 {
			*(*uint64)(at), i = v, end
		} else {
			i = d.integer(elem, at, i)
		}
		if d.At(i) == ',' && d.At(i+1) > ' ' {
			i++
		} else {
			i, more = d.Next(i, ']')
		}
	}
	return n, i
}

func (d *decoder) array(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '[' {
		return d.mismatch(pl, p, i)
	}
	elem, n, length := pl.elem, 0, pl.typ.Len()
	i, more := d.Open(i, ']')
	for ; more; n++ {
		if n < length {
			i = elem.decode(d, elem, unsafe.Add(p, uintptr(n)*elem.size), i)
		} else {
			i = d.Skip(i)
		}
		i, more = d.Next(i, ']')
	}
	if n < length && i != wire.Failed {
		pl.value(p).Slice(n, length).Clear()
	}
	return i
}

func (d *decoder) base64(pl *plan, p *[]byte, i int) int {
	at := d.Offset(i)
	text, i := d.String(i)
	if i == wire.Failed {
		return i
	}
	var room []byte
	if compat.V2 {
		room = (*p)[:0]
	}
	decoded, err := base64.StdEncoding.AppendDecode(room, text)
	switch {
	case err != nil && compat.V2:
		d.typeFault(pl.typ, at, d.Offset(i), "string", nil, err)
	case err != nil:
		d.fault(at, asItIs, func() error { return err })
	case decoded == nil:
		*p = []byte{}
	default:
		*p = decoded
	}
	return i
}
