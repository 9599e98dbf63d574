package decode

import (
	"encoding/json"
	"errors"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// ErrMalformed is what Value gives for input that breaks JSON's grammar, or that
// its Feed refused. The Decoder's Failure says more, and SyntaxError words that.
var ErrMalformed = errors.New("json: malformed input")

// Value reads the value at i into what v points to. The value lies within open
// arrays and objects, and is all the input if whole is set. Value returns the
// offset after it, or 0 if it could not get that far. It voids all cursors.
//
// encoding/json checks the syntax first, and leaves v alone if that is bad. A
// target that is zero can be put back as it was, so it is spared that pass.
// json/v2 makes no such promise, and keeps what it has decoded.
func (d *Decoder) Value(v any, i, open int, whole bool) (end int, err error) {
	_, p := mem.Split(v)
	pl := d.engine.planFor(v)
	depth := d.DepthLimit() - open
	d.prepare(i, depth)
	if whole {
		d.origin = 0
	}

	usable := pl != nil && p != nil
	checkFirst := !usable || !d.V2 && (d.CheckFirst || pl.method != method.None || !mem.IsZero(p, pl.size))
	if checkFirst {
		end = d.check(i, whole)
		if end == 0 {
			return d.malformed(depth, whole)
		}
		if !usable {
			return end, badTarget(v)
		}
		d.checkedEnd, d.Depth = end, depth
		i = d.Seek(d.start)
	} else {
		vector.PrefetchNext(p, int(pl.size)) // a zero target is mostly a new one
	}

	i = d.run(pl, p, i)
	switch {
	case d.aborted && d.V2:
		return 0, d.report(pl, len(d.Data))
	case d.aborted && !checkFirst: // the rest has yet to be checked
		d.ClearFailure()
		d.Depth = depth
		end = d.ending(d.Skip(d.Seek(d.start)), whole)
	case !checkFirst || i == wire.Failed && !d.aborted:
		end = d.ending(i, whole)
	}
	if end == 0 {
		if !checkFirst && !d.V2 {
			pl.reset(p)
		}
		return d.malformed(depth, whole)
	}
	if d.errorCount > 0 {
		return end, d.report(pl, end)
	}
	return end, nil
}

// prepare starts on the top-level value at i.
func (d *Decoder) prepare(i, depth int) {
	d.ClearFailure()
	d.forgetErrors()
	d.Scanner.RejectDuplicates = d.Options.RejectDuplicates
	d.Scanner.RejectInvalidUTF8 = d.Options.RejectInvalidUTF8
	d.ZeroCopy = d.ZeroCopy && !d.ReusesInput
	d.Depth, d.SkippedDeep = depth, false
	d.start, d.checkedEnd = d.Offset(i), 0
	d.origin = d.start
}

// run calls the plan of a top-level value, and tidies up after it.
func (d *Decoder) run(pl *plan, p unsafe.Pointer, i int) int {
	if d.SharesBlock {
		i = pl.decode(d, pl, p, i)
	} else {
		d.beginBlocks(pl)
		i = pl.decode(d, pl, p, i)
		d.endBlocks(pl)
	}
	d.trimScratches()
	if d.tags.skipped != 0 {
		d.tags = tagSearch{}
	}
	return i
}

// check returns an offset after the value at i if that is well formed, and else 0.
func (d *Decoder) check(i int, whole bool) int {
	switch {
	case !whole || d.feed != nil:
		return d.ending(d.Skip(i), whole)
	case d.Valid():
		return len(d.Data)
	}
	return 0
}

// ending returns the offset of cursor i if a top-level value may end there, and else 0.
func (d *Decoder) ending(i int, whole bool) int {
	if i == wire.Failed {
		return 0
	}
	end := d.Offset(i)
	if whole && (d.Left(i) > 0 || d.feed != nil) && !d.AtEnd(i) {
		return 0
	}
	if d.feed != nil && !d.feed.CanEnd(end) {
		return 0
	}
	return end
}

func isTarget(v any) bool {
	target := reflect.ValueOf(v)
	return target.Kind() == reflect.Pointer && !target.IsNil()
}

func badTarget(v any) error { return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)} }

// Scalar reads a token that is no delimiter, and returns the offset after it,
// or 0 if it could not get that far. The token shares memory with no other.
func (d *Decoder) Scalar(i int) (token any, end int, err error) {
	d.prepare(i, 0)
	token, i = d.scalar(i)
	end = d.ending(i, false)
	if end == 0 {
		end, err = d.malformed(0, false)
		return nil, end, err
	}
	if d.first.Kind == failure.Mismatch { // a number that is out of range
		return nil, end, &json.UnmarshalTypeError{Value: d.first.Name, Type: d.first.Type, Offset: int64(end)}
	}
	return token, end, nil
}

func (d *Decoder) scalar(i int) (token any, next int) {
	switch c := d.At(i); c {
	case '"':
		text, next := d.String(i)
		return BoxString(text), next
	case 'n':
		return nil, d.Keyword(i)
	case 't', 'f':
		return c == 't', d.Keyword(i)
	}
	f, next := d.TryFloat(i)
	if next != 0 && !d.UseNumber && !d.UseInt64 {
		return f, next
	}
	v := new(any)
	next = d.anyNumber(v, i)
	d.block = block{}
	return *v, next
}
