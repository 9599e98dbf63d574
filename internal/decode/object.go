package decode

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// object decodes a struct. It expects each key to be the one that followed the
// key before it last time, and then compares it without scanning it.
func (d *Decoder) object(pl *plan, p unsafe.Pointer, i int) int {
	t := pl.table.Load()
	if d.At(i) != '{' || t == nil || t.watched {
		return d.otherObject(pl, p, i)
	}
	return d.fields(t, p, i)
}

func (d *Decoder) fields(t *table, p unsafe.Pointer, i int) int {
	if d.TryOpen(i, '}') {
		i++
	} else if next, more := d.Open(i, '}'); more {
		i = next
	} else {
		return next
	}
	for hint := t.hint; ; {
		f := d.hints[hint%hintSlots]
		key := (*[keyWords]uint64)(d.Addr(i))
		if f.table != t || f.differs(key, 0) || f.keyLen > 16 && (f.differs(key, 2) || f.keyLen > 32 && !d.endsKey(f, i)) {
			if f, i = d.lookUp(t, p, hint, i); f == nil {
				return i
			}
		} else if i += f.keyLen; d.At(i) <= ' ' {
			if d.At(i) == ' ' && d.At(i+1) > ' ' {
				i++
			} else {
				i = d.SkipSpace(i)
			}
		}
		hint = f.hint

		at, w := unsafe.Add(p, f.offset), d.Word(i)
		switch f.quick {
		case quickString:
			if byte(w) == '"' {
				*(*string)(at), i = d.text(i)
				goto next
			}
		case quickInt64:
			if v, end := d.TryUint(i); end != 0 && int64(v) >= 0 {
				*(*uint64)(at), i = v, end
				goto next
			}
		case quickBool:
			if isTrue := uint32(w) == wire.True; isTrue || w<<24 == wire.False<<24 {
				*(*bool)(at), i = isTrue, i+len("false")-int(mem.Bit(isTrue))
				goto next
			}
		case quickNilable:
			if uint32(w) == wire.Null && *(*unsafe.Pointer)(at) == nil {
				i += len("null")
				goto next
			}
		case quickSlice:
			if uint16(w) == '['|']'<<8 && d.Depth > 0 {
				*(*[]struct{})(at), i = []struct{}{}, i+len("[]")
				goto next
			}
		}
		i = f.plan.decode(d, f.plan, at, i)

	next:
		if d.At(i) == ',' {
			if i++; d.At(i) <= ' ' {
				i = d.SkipSpaceInWindow(i)
			}
			continue
		}
		if d.At(i) != '}' {
			i = d.SkipSpaceInWindow(i)
		}
		if d.At(i) == '}' {
			d.Depth++
			return i + 1
		}
		var more bool
		if i, more = d.Next(i, '}'); !more {
			return i
		}
	}
}

// endsKey compares the rest of a key that is longer than a field's words.
func (d *Decoder) endsKey(f *field, i int) bool {
	return d.NextSpecialByte(i+1) == i+f.keyLen-2 && uint16(d.Word(i+f.keyLen-2)) == '"'|':'<<8 &&
		unsafe.String((*byte)(d.Addr(i+1)), len(f.name)) == f.name
}

// lookUp reads a key that was not the expected one, and returns its field and
// the cursor of its value. It reads past members that have no field, and
// returns nil if the object ends with those.
func (d *Decoder) lookUp(t *table, p unsafe.Pointer, hint uint32, i int) (f *field, next int) {
	for {
		var more bool
		if i = d.SkipSpace(i); d.At(i) != '"' {
			d.Fail(failure.ExpectedKey, i)
			break
		}
		at, end := d.Offset(i), d.NextSpecialByte(i+1)
		key := d.Text(i+1, end)
		if d.At(end) == '"' {
			i = end + 1
		} else if key, i = d.Unescape(i + 1); i == wire.Failed {
			break
		}

		if f = nil; len(key) == 0 || !t.lacks(key[0], key[len(key)-1]) {
			f = t.find(key)
		}
		switch {
		case f == nil && t.rest != nil:
			if i, more = d.Next(t.rest.decode(d, t.rest, p, d.Seek(at)), '}'); more {
				continue
			}
			return nil, i
		case f == nil && d.RejectUnknown:
			d.fault(at, asItIs, func() error { return fmt.Errorf("json: unknown field %q", key) })
		case f == nil:
		case f.predictable && d.At(i) == ' ':
			d.hints[hint%hintSlots] = f.withSpace()
		case f.predictable:
			d.hints[hint%hintSlots] = f
		case t.watched:
			d.see(f, key, at)
		}

		if next := d.TryColon(i); next != 0 {
			i = next
		} else {
			i = d.Colon(i)
		}
		if f != nil {
			return f, i
		}
		if i = d.Skip(i); d.At(i) == ',' {
			i = d.SkipSpaceInWindow(i + 1)
		} else if i, more = d.Next(i, '}'); !more {
			return nil, i
		}
	}
	return nil, wire.Failed
}

// see notes that a watched object has the field f, under a key at an offset.
func (d *Decoder) see(f *field, key []byte, at int) {
	seen := &d.seen[len(d.seen)-len(f.table.fields)+f.index]
	if *seen && d.Options.RejectDuplicates {
		d.fault(at, addPointer, func() error { return fmt.Errorf("%w %q", failure.ErrDuplicateKey, key) })
	}
	*seen = true
}

// otherObject is what object leaves: values of other kinds, a type's first use,
// and structs that are watched or refused.
func (d *Decoder) otherObject(pl *plan, p unsafe.Pointer, i int) int {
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
		return d.fields(t, p, i)
	}
	at, outer := d.Offset(i), len(d.seen)
	d.seen = append(d.seen, make([]bool, len(t.fields))...)
	i = d.fields(t, p, i)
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

func (e *MissingError) Error() string { return fmt.Sprintf("%v %q", failure.ErrMissingField, e.Name) }
func (e *MissingError) Unwrap() error { return failure.ErrMissingField }

var errUnexportedPointer = errors.New("cannot set embedded pointer to unexported struct type")

// embedded decodes a field behind the embedded pointer at p, which points to a pl.key.
func (d *Decoder) embedded(pl *plan, p unsafe.Pointer, i int) int {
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
