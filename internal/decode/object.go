package decode

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// object decodes a struct.
func (d *Decoder) object(pl *plan, p unsafe.Pointer, i int) int {
	t := pl.table.Load()
	if d.At(i) == '{' && t != nil {
		if t.plain {
			return d.members(t, p, nil, i)
		}
		if t.tracksPresence {
			return d.trackedObject(t, p, i)
		}
	}
	return d.otherObject(pl, p, i)
}

// members decodes the object at i into the struct at p. seen is nil unless the
// table tracks presence.
//
// Most documents list their keys in the same order each time. So it expects each
// key to be the one that followed the key before it last time, and compares the
// input with that, quotes and colon and all, without scanning it.
func (d *Decoder) members(t *table, p unsafe.Pointer, seen *fieldSet, i int) int {
	if d.TryOpen(i, '}') {
		i++
	} else {
		var more bool
		i, more = d.Open(i, '}')
		if !more {
			return i
		}
	}

	hint := t.firstHint
	for {
		// The key. It is compared 16 bytes at a time, up to the 32 that a field holds as words.
		f := d.hints[hint%hintSlots]
		input := (*[keyWords]uint64)(d.Addr(i))
		if f.table != t || f.differs(input, 0) || f.keyLen > 16 && (f.differs(input, 2) || f.keyLen > 32 && !d.endsLongKey(f, i)) {
			f, i = d.findField(t, p, seen, hint, i)
			if f == nil {
				return i
			}
		} else {
			if seen != nil && seen.add(f) {
				return d.FailAsDuplicate(d.Text(i+1, i+1+len(f.name)), d.Offset(i))
			}
			i += f.keyLen
			if d.At(i) <= ' ' {
				if d.At(i) == ' ' && d.At(i+1) > ' ' {
					i++
				} else {
					i = d.SkipSpace(i)
				}
			}
		}
		hint = f.nextHint

		// The value. The usual kinds are tried here, and all else goes to the field's plan.
		target, word := unsafe.Add(p, f.offset), d.Word(i)
		switch f.quick {
		case quickString:
			if byte(word) == '"' {
				i = d.storeString((*string)(target), i)
				goto afterValue
			}
		case quickInt64:
			v, end := d.TryUint(i)
			if end != 0 && int64(v) >= 0 {
				mem.Set(target, v)
				i = end
				goto afterValue
			}
		case quickFloat64:
			v, end := d.TryFloat(i)
			if end != 0 {
				mem.Set(target, v)
				i = end
				goto afterValue
			}
		case quickBool:
			isTrue := uint32(word) == wire.True
			if mem.Bit(isTrue)|mem.Bit(word<<24 == wire.False<<24) != 0 { // no predictor could guess which
				mem.Set(target, isTrue)
				i += len("false") - int(mem.Bit(isTrue))
				goto afterValue
			}
		case quickNilable:
			if uint32(word) == wire.Null && mem.Get[unsafe.Pointer](target) == nil {
				i += len("null")
				goto afterValue
			}
		case quickSlice:
			if uint16(word) == '['|']'<<8 && d.Depth > 0 {
				mem.Set(target, mem.List{})
				i += len("[]")
				goto afterValue
			}
		}
		i = f.plan.decode(d, f.plan, target, i)

	afterValue:
		// These are the quick attempts at Next.
		if d.At(i) == ',' {
			i++
			if d.At(i) <= ' ' {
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
		i, more = d.Next(i, '}')
		if !more {
			return i
		}
	}
}

// endsLongKey compares the rest of a key that is longer than a field's words.
func (d *Decoder) endsLongKey(f *field, i int) bool {
	quote := i + f.keyLen - len(`":`)
	return d.NextSpecialByte(i+1) == quote && uint16(d.Word(quote)) == '"'|':'<<8 && string(d.Text(i+1, quote)) == f.name
}

// findField reads a key that was not the expected one, and returns its field and
// the cursor of its value. It reads past members that have no field, and returns
// nil if the object ends with those.
func (d *Decoder) findField(t *table, p unsafe.Pointer, seen *fieldSet, hint uint32, i int) (f *field, next int) {
	for {
		i = d.SkipSpace(i)
		if d.At(i) != '"' {
			return nil, d.failExpectingKey(i)
		}
		keyOffset, end := d.Offset(i), d.NextSpecialByte(i+1)
		key := d.Text(i+1, end)
		if d.At(end) == '"' {
			i = end + 1
		} else {
			key, i = d.Unescape(i + 1)
			if i == wire.Failed {
				return nil, i
			}
		}

		var ambiguous bool
		if !t.lacks(key) {
			f, ambiguous = t.find(key)
		}
		if f != nil {
			if ambiguous {
				return nil, d.abort(failure.Record{Kind: failure.AmbiguousField, Offset: keyOffset, Type: t.typ, Name: string(key)})
			}
			if seen != nil && seen.add(f) {
				return nil, d.FailAsDuplicate(key, keyOffset)
			}
			d.learn(hint, f, d.At(i))
			return f, d.afterKey(i)
		}

		// Mostly the member is just skipped. A key that AddKey refuses is reported by unknownMember.
		if t.rest != nil || d.RejectUnknown || d.Options.RejectDuplicates && !d.AddKey(key, keyOffset) {
			i = d.unknownMember(t, p, key, keyOffset, i)
		} else {
			i = d.skipValue(d.afterKey(i))
		}
		if d.At(i) == ',' {
			i = d.SkipSpaceInWindow(i + 1)
			continue
		}
		var more bool
		i, more = d.Next(i, '}')
		if !more {
			return nil, i
		}
	}
}

// afterKey reads the colon at or after i.
func (d *Decoder) afterKey(i int) int {
	next := d.TryColon(i)
	if next == 0 {
		next = d.Colon(i)
	}
	return next
}

// failExpectingKey fails at i, where a key should start.
func (d *Decoder) failExpectingKey(i int) int {
	if i != wire.Failed {
		d.readWhole = true
	}
	return d.Fail(failure.ExpectedKey, i)
}

// learn has a hint predict f, after whose key comes the byte next.
func (d *Decoder) learn(hint uint32, f *field, next byte) {
	if !f.predictable {
		return
	}
	if next == ' ' {
		f = f.withSpace()
	}
	d.hints[hint%hintSlots] = f
}

// unknownMember reads the rest of a member that has no field. Its key starts at
// an offset, and ends at cursor i.
func (d *Decoder) unknownMember(t *table, p unsafe.Pointer, key []byte, keyOffset, i int) int {
	if d.RejectUnknown && t.rest == nil {
		r := failure.Record{Kind: failure.UnknownField, Offset: keyOffset, Type: t.typ}
		if d.errorCount == 0 {
			r.Name = string(key)
		}
		i = d.recordError(r, i)
	}
	isTag := t.restTag != "" && string(key) == t.restTag
	if d.Options.RejectDuplicates || isTag {
		i = d.NewKey(key, keyOffset, i)
	}
	if t.rest != nil && i != wire.Failed {
		return d.collect(t.rest, p, key, keyOffset, i)
	}
	return d.skipValue(d.afterKey(i))
}

// skipValue is Skip for a value that json/v2 passes over by its SkipValue.
func (d *Decoder) skipValue(i int) int {
	if d.At(i) == '}' {
		d.readWhole = true
	}
	return d.Skip(i)
}

// otherObject is what object leaves: values of other kinds, a type's first use,
// and structs that are refused.
func (d *Decoder) otherObject(pl *plan, p unsafe.Pointer, i int) int {
	c := d.At(i)
	if c != '{' && c != 'n' {
		return d.mismatch(pl, p, i)
	}
	t := pl.table.Load()
	if t == nil {
		t = d.engine.buildTable(pl)
	}
	switch {
	case c == 'n':
		return d.nullObject(pl, t, p, i)
	case t.tracksPresence:
		return d.trackedObject(t, p, i)
	case t.needsStandard:
		return d.delegate(pl, p, i)
	case t.refusal != "":
		return d.refuse(t.culprit, false, i, errors.New(t.refusal))
	}
	return d.members(t, p, nil, i)
}

var errUnexportedPointer = errors.New("cannot set embedded pointer to unexported struct type")

// embedded decodes a field that lies behind the embedded pointer at p. The plan's
// type is that of the outermost struct.
func (d *Decoder) embedded(pl *plan, p unsafe.Pointer, i int) int {
	if !pl.unexported || mem.Get[unsafe.Pointer](p) != nil {
		target := unsafe.Add(d.follow(pl.pointee, p, i), pl.offset)
		return pl.elem.decode(d, pl.elem, target, i)
	}
	if behavior.TypeErrorsForAll {
		return d.refuseUnread(pl.typ, i, errUnexportedPointer)
	}
	err := fmt.Errorf("json: cannot set embedded pointer to unexported struct: %v", pl.pointee.typ)
	return d.Skip(d.recordError(unfit(pl, d.Offset(i), err), i))
}
