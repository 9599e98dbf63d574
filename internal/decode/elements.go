package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text/jsonptr"
	"github.com/briskgo/brisk/internal/wire"
)

// A walker goes through a document of any size, value by value, and lets go of
// the input behind it. It decodes the elements of one array and checks the rest.
type walker struct {
	*Decoder
	target any
	next   Consumer
	limit  int

	pointer string
	found   bool
	levels  []level // the open arrays and objects
	keys    []byte  // of the open objects, one after another

	// The walker rests before and after each value, and needs no input from before that.
	rest      int // offset in Data
	restDepth int
	restAfter bool

	origin  wire.Place // of Data[counted]
	counted int
	dropped int64
}

// A level is an open array or object.
type level struct {
	closer     byte
	index      int
	start, end int // of the key in keys
}

// Elements decodes each element of the array at a valid pointer in the document
// that r holds, the first into target.
func (e *Engine) Elements(r io.Reader, pointer string, target any, next Consumer) {
	d := e.beginReading(&steadyReader{r: r})
	d.SharesBlock = true
	d.Limit = RecordLimit
	w := walker{Decoder: d, target: target, next: next, limit: e.recordLimit(), pointer: pointer}
	i := d.SkipSpace(d.Reset(pool.Get(recordBuffer)))
	if d.Offset(i) == 0 && d.At(i) == ByteOrderMark[0] {
		if i = d.Literal(i, ByteOrderMark); i != wire.Failed {
			w.counted, i = len(ByteOrderMark), d.SkipSpace(i)
		}
	}
	d.Depth = d.DepthLimit()

	i = w.value(i, pointer, true)
	switch {
	case w.target == nil:
	case !d.AtEnd(i) || d.Broken():
		next(w.failure())
	case !w.found:
		next(&Problem{Err: jsonptr.NotFound(pointer)})
	}
	pool.Put(d.Data)
	d.endReading()
}

// value reads the value at i. If onWay is set, the array lies at pointer within it.
func (w *walker) value(i int, pointer string, onWay bool) int {
	if !w.pause(i, false, RecordLimit) {
		return wire.Failed
	}
	c, arrived := w.At(i), onWay && pointer == ""
	w.found = w.found || arrived
	switch {
	case arrived && c == '[':
		i = w.elements(i)
	case arrived && c != 'n':
		return w.notArray(i)
	case c == '[' || c == '{':
		i = w.container(i, c+2, pointer, onWay)
	default:
		i = w.Skip(i)
	}
	w.pause(i, true, RecordLimit)
	return i
}

// container reads an array or object that is not the one to be decoded.
func (w *walker) container(i int, closer byte, pointer string, onWay bool) int {
	step, within := jsonptr.Cut(pointer)
	wanted, depth, start, met := jsonptr.Index(step), len(w.levels), len(w.keys), false
	w.levels = append(w.levels, level{closer: closer})
	i, more := w.Open(i, closer)
	for n := 0; more; n++ {
		matches := n == wanted
		if closer == '}' {
			if w.At(i) != '"' {
				return wire.Failed
			}
			var key []byte
			key, i = w.String(i)
			w.keys, matches = append(w.keys[:start], key...), string(key) == step
			i = w.Colon(i)
		}
		w.levels[depth] = level{closer, n, start, len(w.keys)}
		if matches = matches && onWay && i != wire.Failed; matches && met && w.Options.RejectDuplicates {
			return w.stop(i, fmt.Errorf("%w %q", ErrDuplicateKey, step))
		}
		if i = w.value(i, within, matches && !met); i == wire.Failed {
			return i
		}
		met = met || matches
		i, more = w.Next(i, closer)
	}
	return w.leave(i, start)
}

// elements decodes the array at i.
func (w *walker) elements(i int) int {
	depth := len(w.levels)
	w.levels = append(w.levels, level{closer: ']'})
	i, more := w.Open(i, ']')
	for ; more; w.levels[depth].index++ {
		w.pause(i, false, w.limit)
		end, err := w.Value(w.target, i, depth+1, false)
		if end == 0 {
			return wire.Failed
		}
		if jsonptr.Truncates(w.Data, end) {
			w.pause(w.Seek(end), true, RecordLimit)
			return wire.Failed
		}
		var problem *Problem
		if err != nil {
			problem = w.problem(err, w.Data[w.rest:end], w.at-w.rest)
		}
		if w.target = w.next(problem); w.target == nil {
			return wire.Failed
		}
		w.Scanner.RejectDuplicates, w.Scanner.RejectInvalidUTF8 = false, false
		i, w.Depth = w.Seek(end), w.DepthLimit()-depth-1
		w.pause(i, true, RecordLimit)
		i, more = w.Next(i, ']')
	}
	return w.leave(i, len(w.keys))
}

// leave closes the innermost level, unless a failure has yet to be placed in it.
func (w *walker) leave(i, keys int) int {
	if i != wire.Failed {
		w.levels, w.keys = w.levels[:len(w.levels)-1], w.keys[:keys]
	}
	return i
}

// pause rests at i, before or after a value, and allows so many bytes from
// there on. It reports false if i is wire.Failed.
func (w *walker) pause(i int, after bool, allowed int) bool {
	if i == wire.Failed {
		return false
	}
	if w.rest = w.Offset(i); w.rest > cap(w.Data)/2 {
		w.drop()
	}
	w.restDepth, w.restAfter, w.Limit = len(w.levels), after, w.rest+allowed
	return true
}

func (w *walker) drop() {
	w.origin, w.dropped = w.place(), w.dropped+int64(w.rest)
	w.Discard(w.rest)
	w.rest, w.counted = 0, 0
}

// place returns where the walker rests.
func (w *walker) place() wire.Place {
	w.origin, w.counted = w.origin.After(w.Data[w.counted:w.rest]), w.rest
	return w.origin
}

// problem returns err as a Problem at an offset in text, which starts where the walker rests.
func (w *walker) problem(err error, text []byte, at int) *Problem {
	p := &Problem{Err: err, Text: text, At: at, Origin: w.place()}
	for _, l := range w.levels[:w.restDepth] {
		if l.closer == ']' {
			p.Path = append(p.Path, strconv.Itoa(l.index))
		} else {
			p.Path = append(p.Path, string(w.keys[l.start:l.end]))
		}
	}
	if w.restAfter && len(p.Path) > 0 {
		p.Path = p.Path[:len(p.Path)-1]
	}
	return p
}

// stop ends the walk with an error in the value at i.
func (w *walker) stop(i int, err error) int {
	w.pause(i, false, RecordLimit)
	w.next(w.problem(err, w.Data[w.rest:w.rest], 0))
	w.target = nil
	return wire.Failed
}

// notArray ends the walk at a value that should have been the array.
func (w *walker) notArray(i int) int {
	c := w.At(i)
	if c != '{' && w.Skip(i) == wire.Failed {
		return wire.Failed
	}
	return w.stop(w.Seek(w.rest), &json.UnmarshalTypeError{
		Value: kindName(c), Type: reflect.SliceOf(reflect.TypeOf(w.target).Elem()), Offset: w.dropped + int64(w.rest) + 1,
	})
}

// failure says why the input could not be read on from where the walker rests.
func (w *walker) failure() *Problem {
	text := w.Data[w.rest:]
	switch {
	case w.Failure.Kind == failure.TooDeep:
		return w.problem(fmt.Errorf("%w of %d", ErrTooDeep, w.DepthLimit()), text, w.Failure.Offset-w.rest)
	case w.Err == limit.ErrTooLarge: //nolint:errorlint // the reader may wrap one of its own
		return w.problem(tooLarge(w.Limit-w.rest), text[:0], 0)
	case w.Broken():
		return &Problem{Err: fmt.Errorf("json: reading the array at %q: %w", w.pointer, w.Err)}
	}

	lead := w.lead()
	whole := append([]byte(lead), text[:min(len(text), w.Limit-w.rest)]...)
	err := compat.SyntaxError(whole)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && !compat.Unfinished(syntax, whole) {
		syntax.Offset += w.dropped + int64(w.rest-len(lead))
	} else if len(w.Data) > w.Limit {
		return w.problem(tooLarge(w.Limit-w.rest), text[:0], 0)
	} else {
		err = io.ErrUnexpectedEOF
	}
	p := w.problem(err, whole, 0)
	p.Lead = len(lead)
	return p
}

// lead returns JSON after which the same may follow as where the walker rests.
func (w *walker) lead() (text string) {
	if w.restDepth > 0 {
		if text = `[0, `; w.levels[w.restDepth-1].closer == '}' {
			text = `{"":`
		}
	}
	if w.restAfter {
		text += `""`
	}
	return text
}
