package decode

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/wire"
)

// object decodes a struct. It expects each key to be the one that followed the
// key before it last time, and then compares it without scanning it.
func (d *decoder) object(pl *plan, p unsafe.Pointer, i int) int {
	t := pl.table.Load()
	if d.At(i) != '{' || t == nil || t.watched && !d.watching {
		return d.otherObject(pl, p, i)
	}
	hint, more := t.hint, d.OpensOnto(i, '}')
	if d.watching = false; more {
		i++
	} else {
		i, more = d.Open(i, '}')
	}
	for more {
		f := d.hints[hint%hintSlots]
		if f.table == t && f.startsAt(d.Addr(i)) && (f.keyLen <= 8*keyWords || d.endsKey(f, i)) {
			if i += f.keyLen; d.At(i) <= ' ' {
				if d.At(i) == ' ' && d.At(i+1) > ' ' {
					i++
				} else {
					i = d.Space(i)
				}
			}
		} else if f, i, more = d.lookUp(t, p, hint, i); !more {
			break
		}
		hint = f.hint

		switch at, w := unsafe.Add(p, f.offset), d.Word(i); {
		case f.quick == quickString && byte(w) == '"':
			*(*string)(at), i = d.text(i)
		case f.quick == quickInt64:
			if v, end := d.Natural(i); end != 0 && v <= math.MaxInt64 {
				*(*uint64)(at), i = v, end
			} else {
				i = d.integer(f.plan, at, i)
			}
		case f.quick == quickBool && (uint32(w) == wire.True || w<<24 == wire.False<<24):
			*(*bool)(at), i = uint32(w) == wire.True, i+5-int(bit(uint32(w) == wire.True))
		case f.quick == quickNilable && uint32(w) == wire.Null && *(*unsafe.Pointer)(at) == nil:
			i += len("null")
		default:
			i = f.plan.decode(d, f.plan, at, i)
		}

		if d.At(i) == ',' {
			if i++; d.At(i) <= ' ' {
				i = d.Hop(i)
			}
			continue
		}
		if d.At(i) != '}' {
			i = d.Hop(i)
		}
		if d.At(i) == '}' {
			d.Depth++
			return i + 1
		}
		i, more = d.Next(i, '}')
	}
	return i
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// endsKey compares the rest of a key that is too long for startsAt.
func (d *decoder) endsKey(f *field, i int) bool {
	return d.Stop(i+1) == i+f.keyLen-2 && uint16(d.Word(i+f.keyLen-2)) == '"'|':'<<8 &&
		unsafe.String((*byte)(d.Addr(i+1)), len(f.name)) == f.name
}

// lookUp reads a key that was not the expected one, and returns its field and
// the cursor of its value. It reads past members that have no field, and
// reports false if the object ends with those.
func (d *decoder) lookUp(t *table, p unsafe.Pointer, hint uint32, i int) (f *field, next int, more bool) {
	for {
		if i = d.Space(i); d.At(i) != '"' {
			break
		}
		at, end := d.Offset(i), d.Stop(i+1)
		key := d.Text(i+1, end)
		if d.At(end) == '"' {
			i = end + 1
		} else if key, i = d.Unescape(i + 1); i == wire.Failed {
			break
		}

		switch f = t.find(key); {
		case f == nil && t.rest != nil:
			if i, more = d.Next(t.rest.decode(d, t.rest, p, d.Seek(at)), '}'); more {
				continue
			}
			return nil, i, false
		case f == nil && d.RejectUnknown:
			d.fault(at, asItIs, func() error { return fmt.Errorf("json: unknown field %q", key) })
		case f == nil:
		case f.predictable:
			d.hints[hint%hintSlots] = f
		case t.watched:
			d.see(f, key, at)
		}

		if w := d.Word(i); byte(w) == ':' && byte(w>>8) > ' ' {
			i++
		} else if uint16(w) == ':'|' '<<8 && byte(w>>16) > ' ' {
			i += 2
		} else {
			i = d.Colon(i)
		}
		if f != nil {
			return f, i, true
		}
		if i = d.Skip(i); d.At(i) == ',' {
			i = d.Hop(i + 1)
		} else if i, more = d.Next(i, '}'); !more {
			return nil, i, false
		}
	}
	return nil, wire.Failed, false
}

// see notes that a watched object has the field f, under a key at an offset.
func (d *decoder) see(f *field, key []byte, at int) {
	seen := &d.seen[len(d.seen)-len(f.table.fields)+f.index]
	if *seen && d.RejectDuplicates {
		d.fault(at, addPointer, func() error { return fmt.Errorf("%w %q", ErrDuplicateKey, key) })
	}
	*seen = true
}

// otherObject is what object leaves: values of other kinds, a type's first use,
// and structs that are watched or refused.
func (d *decoder) otherObject(pl *plan, p unsafe.Pointer, i int) int {
	if d.At(i) != '{' {
		return d.mismatch(pl, p, i)
	}
	t := pl.table.Load()
	if t == nil {
		t = d.engine.buildTable(pl)
	}
	if t.refusal != "" {
		return d.refuse(t.culprit, i, errors.New(t.refusal))
	}
	if !t.watched {
		return d.object(pl, p, i)
	}
	at, outer := d.Offset(i), len(d.seen)
	d.seen = append(d.seen, make([]bool, len(t.fields))...)
	d.watching = true
	i = d.object(pl, p, i)
	for n, seen := range d.seen[outer:] {
		if f := &t.fields[n]; f.required && !seen && i != wire.Failed {
			d.fault(at, addPointer, func() error { return &MissingError{f.name} })
		}
	}
	d.seen = d.seen[:outer]
	return i
}

// A MissingError names a required field that an object lacks.
type MissingError struct{ Name string }

func (e *MissingError) Error() string { return fmt.Sprintf("%v %q", ErrMissingField, e.Name) }
func (e *MissingError) Unwrap() error { return ErrMissingField }

var errUnexportedPointer = errors.New("cannot set embedded pointer to unexported struct type")

// embedded decodes a field behind the embedded pointer at p, which points to a pl.key.
func (d *decoder) embedded(pl *plan, p unsafe.Pointer, i int) int {
	if *(*unsafe.Pointer)(p) == nil && pl.bare {
		if compat.V2 {
			return d.refuseUnread(pl.typ, i, errUnexportedPointer)
		}
		d.fault(d.Offset(i), asItIs, func() error {
			return fmt.Errorf("json: cannot set embedded pointer to unexported struct: %v", pl.key.typ)
		})
		return d.Skip(i)
	}
	return pl.elem.decode(d, pl.elem, unsafe.Add(d.follow(pl.key, p, i), pl.offset), i)
}
