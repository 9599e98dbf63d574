package decode

import (
	"encoding/json"
	"errors"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// ErrMalformed is what Value gives for input that breaks JSON's grammar, or that
// its Feed refused. The Decoder's Failure says more, and SyntaxError words that.
var ErrMalformed = errors.New("json: malformed input")

// Value reads the value at i into what v points to. open counts the arrays and
// objects around it, and whole says that it is all the input. Value returns the
// offset after it, or 0 if it could not get that far. It voids all cursors.
//
// encoding/json checks the syntax first, and leaves v alone if that is bad. A
// target that is zero can be put back as it was, so it is spared that pass.
// json/v2 makes no such promise, and keeps what it has decoded.
func (d *Decoder) Value(v any, i, open int, whole bool) (end int, err error) {
	typ, p := mem.Split(v)
	if typ != d.rootType {
		d.root, d.rootType = d.engine.planFor(v), typ
	}
	pl, isRecord := d.root, d.zeroTargets
	depth := d.DepthLimit() - open
	d.prepare(i, depth)
	if whole {
		d.origin = 0
	}

	usable := pl != nil && p != nil
	checkFirst := !usable
	if usable && !d.V2 {
		checkFirst = d.CheckFirst || pl.method != method.None || !isRecord && !mem.IsZero(p, pl.size)
		// A body that was cut off is the commonest bad input, and decoding it would be wasted.
		checkFirst = checkFirst || whole && d.feed == nil && wire.EndsOpen(d.At(i), d.Data)
	}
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
	} else if !isRecord {
		vector.PrefetchNext(p, int(pl.size)) // a zero target is mostly a new one
	}

	i = d.run(pl, p, i)
	switch {
	case d.aborted && d.V2:
		return 0, d.report(pl, len(d.Data))
	case d.aborted && !checkFirst: // the rest has yet to be checked
		d.ClearFailure()
		d.Depth = depth
		end = d.endOffset(d.Skip(d.Seek(d.start)), whole)
	case !checkFirst && i != wire.Failed && d.Left(i) == 0 && d.feed == nil: // the quick attempt at endOffset
		end = len(d.Data)
	case !checkFirst:
		end = d.endOffset(i, whole)
	case i == wire.Failed && !d.aborted: // at what the check cannot see, such as a union's second tag
		end = 0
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
	d.coder.endCallbacks()
	if d.tags.skipped != 0 {
		d.tags = tagSearch{}
	}
	return i
}

// check returns an offset after the value at i if that is well formed, and else 0.
func (d *Decoder) check(i int, whole bool) int {
	switch {
	case !whole || d.feed != nil:
		return d.endOffset(d.Skip(i), whole)
	case d.Valid():
		return len(d.Data)
	}
	return 0
}

// endOffset returns the offset of cursor i if a top-level value may end there, and else 0.
func (d *Decoder) endOffset(i int, whole bool) int {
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
