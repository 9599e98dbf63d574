package decode

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// entry decodes the member at i into a batch. It is the complete function behind
// the loop in entries: for keys that are no plain strings, or must be checked.
func (d *Decoder) entry(pl *plan, b *batch, i int) int {
	keyOffset := d.Offset(i)
	key, repeated := pl.key, false
	if d.V2 || d.Options.RejectDuplicates || pl.tagKey != "" {
		text, end := d.String(i)
		if end == wire.Failed {
			return end
		}
		repeated = !d.AddKey(text, keyOffset)
		isTag := pl.tagKey != "" && string(text) == pl.tagKey
		if repeated && (d.Options.RejectDuplicates || isTag) {
			return d.FailAsDuplicate(text, keyOffset)
		}
		if isTag && !pl.isFallback {
			return d.Skip(d.Colon(end))
		}
		i = d.Seek(keyOffset)
	}
	if behavior.ValueBeforeKey && key.quick != quickString {
		return d.entryValueFirst(pl, b, i)
	}

	errorsBefore := d.errorCount
	i = key.decode(d, key, b.keys.at(b.n), i)
	if i == wire.Failed || d.errorCount != errorsBefore {
		b.drop()
		return d.Skip(d.Colon(i))
	}
	if d.V2 {
		mayRepeat := hasOtherSpellings(key, b.keys.at(b.n))
		inMap := false
		if repeated || mayRepeat || b.merges {
			inMap = d.findEarlier(pl, b)
		}
		if inMap && mayRepeat && d.Options.RejectDuplicates {
			b.drop()
			name, _ := wire.Unquote(d.Data[keyOffset:d.Offset(i)])
			return d.FailAsDuplicate([]byte(name), keyOffset)
		}
	}
	i = pl.elem.decode(d, pl.elem, b.values.at(b.n), d.afterKey(i))
	b.endEntry(i != wire.Failed || d.V2)
	return i
}

// hasOneSpelling reports whether different keys in JSON are different keys of this plan.
func hasOneSpelling(key *plan) bool { return key.quick == quickString }

// hasOtherSpellings reports whether another key in JSON may decode to the one at p,
// as "1.0" and "1" do for a float. Among integers only "0" and "-0" do.
func hasOtherSpellings(key *plan, p unsafe.Pointer) bool {
	if isInteger(key.kind) && key.method == method.None {
		return key.value(p).IsZero()
	}
	return !hasOneSpelling(key)
}

// findEarlier reports whether the map has the key that has just been decoded. If
// values are merged, it makes the one that is there the start of the new one.
func (d *Decoder) findEarlier(pl *plan, b *batch) bool {
	if b.n > 0 {
		current := pl.key.value(b.keys.at(b.n))
		d.insertAndGoOn(pl, b)
		pl.key.value(b.keys.at(0)).Set(current)
		if !pl.key.pinned {
			current.SetZero()
		}
	}
	if b.m == nil {
		return false
	}
	old := pl.arenaType.MapValue(b.m).MapIndex(pl.key.value(b.keys.at(0)))
	if old.IsValid() && !d.mergesAsV1() {
		pl.elem.value(b.values.at(0)).Set(old)
	}
	return old.IsValid()
}

// entryValueFirst is entry under behavior.ValueBeforeKey. It keeps the key's
// text, since going back to it after a long value would refill the window.
func (d *Decoder) entryValueFirst(pl *plan, b *batch, i int) int {
	key, target := pl.key, b.keys.at(b.n)
	keyOffset := d.Offset(i)
	end := 0
	if key.method == method.None {
		end = d.tryQuotedNumber(key, target, i)
	}
	if end != 0 {
		i = pl.elem.decode(d, pl.elem, b.values.at(b.n), d.afterKey(end))
		b.endEntry(i != wire.Failed)
		return i
	}

	text, i := d.String(i)
	text, keyEnd := bytes.Clone(text), d.Offset(i)
	i = pl.elem.decode(d, pl.elem, b.values.at(b.n), d.afterKey(i))
	errorsBefore := d.errorCount
	if i != wire.Failed {
		i = d.storeKey(key, target, text, keyOffset, keyEnd, i)
	}
	b.endEntry(i != wire.Failed && d.errorCount == errorsBefore)
	return i
}

// storeKey decodes a key that lies between two offsets and has the given text. It returns the cursor to go on with.
func (d *Decoder) storeKey(key *plan, target unsafe.Pointer, text []byte, start, end, next int) int {
	switch key.method {
	case method.None:
		if key.kind == reflect.String {
			mem.Set(target, string(text))
		} else if !key.storeNumeral(target, text) {
			return d.badKey(key, start, text, next)
		}
		return next
	case method.Text:
		return d.afterCall(key, start, end, next, key.callText(target, text))
	}
	return d.afterCall(key, start, end, next, key.callJSON(target, d.lend(d.Data[start:end:end], next)))
}

// badKey is badValue for a key that is no number. The error's offset is that after its opening quote.
func (d *Decoder) badKey(key *plan, start int, text []byte, next int) int {
	next = d.badValue(key, start, next, "number ", text, nil)
	if d.errorCount == 1 {
		d.first.End = start + 1
	}
	return next
}
