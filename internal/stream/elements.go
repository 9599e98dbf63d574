package stream

import (
	"errors"
	"io"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// Elements decodes each element of the array at a pointer in the document that r
// holds, and yields the record or its error. It reports whether it has got
// to the end of a sound document.
func Elements[T any](c Config, r io.Reader, pointer string, yield func(T, error) bool) bool {
	var target target[T]
	s := c.beginSelection(r, '[')
	stopped, err := s.run(pointer, reflect.TypeFor[[]T](), func(i int) int {
		value := target.next(c.Engine)
		end, err := s.decode(value, i)
		if !s.isWhole(end) {
			return end
		}
		if !yieldRecord(value, err, yield) {
			return text.Stop
		}
		s.memory.endTurn(s.engine, end-s.Start)
		return end
	})
	return !stopped && yieldEnd(err, yield)
}

// Members is Elements for an object. The error of a member comes with its key.
func Members[T any](c Config, r io.Reader, pointer string, yield func(string, T, error) bool) bool {
	var target target[T]
	seen := map[string]struct{}{}
	s := c.beginSelection(r, '{')
	stopped, err := s.run(pointer, reflect.TypeFor[map[string]T](), func(i int) int {
		key, value := string(s.Position.Key()), target.next(c.Engine)
		end, err := s.decode(value, i)
		if !s.isWhole(end) {
			return end
		}
		if c.Engine.RejectDuplicates {
			if _, repeated := seen[key]; repeated {
				err = s.repeatedKey(s.Data[s.Start:end])
			}
			seen[key] = struct{}{}
		}
		if !yieldRecord(value, err, func(value T, err error) bool { return yield(key, value, err) }) {
			return text.Stop
		}
		s.memory.endTurn(s.engine, end-s.Start)
		return end
	})
	if err != nil {
		var zero T
		yield("", zero, err)
	}
	return !stopped && err == nil
}

// A selection is the state of Elements or Members.
type selection struct {
	text.Selector
	config Config
	engine *decode.Decoder
	memory recordMemory
}

var selections = sync.Pool{New: func() any { return new(selection) }}

// beginSelection returns a selection for the records in an array or object of r, which
// starts with bracket.
func (c *Config) beginSelection(r io.Reader, bracket byte) *selection {
	s := selections.Get().(*selection)
	s.config, s.engine = *c, c.begin()
	s.Begin(r, &s.engine.Scanner, bracket, c.recordLimit())
	s.engine.ReadFrom(&s.Feed)
	s.memory = c.takeMemory()
	s.engine.Arena = s.memory.arena
	s.checkStrings()
	return s
}

// run calls visit for each value of the array or object at a pointer, which stands for
// a Go value of the type whole, and then gives s up. It returns the error that ends the sequence.
func (s *selection) run(pointer string, whole reflect.Type, visit text.Visitor) (stopped bool, err error) {
	err = jsonptr.Check(pointer)
	if err == nil {
		err = s.Run(pointer, s.engine.DepthLimit(), visit)
	}
	stopped = errors.Is(err, text.ErrStopped)
	err = s.explainEnd(err, pointer, whole)

	if !stopped {
		s.memory.release()
	}
	s.engine.End()
	s.Clear()
	s.config, s.engine, s.memory = Config{}, nil, recordMemory{}
	selections.Put(s)
	return stopped, err
}

// checkStrings applies the option RejectInvalidUTF8 to the strings around the records.
func (s *selection) checkStrings() {
	s.engine.Scanner.RejectInvalidUTF8 = s.engine.Options.RejectInvalidUTF8
}

// decode reads the record at i into v. It returns the offset after it, or 0 if the
// document cannot be read on, and the error to yield for the record.
func (s *selection) decode(v any, i int) (end int, err error) {
	end, err = s.engine.Value(v, i, s.Position.Depth(), false)
	switch {
	case end == 0:
		return 0, nil
	case !s.config.AllowInvalidUTF8 && !s.IsUTF8(end):
		err = s.invalidUTF8(end)
	case err != nil:
		err = s.explainRecord(err, end)
	default:
		return end, nil
	}
	s.engine.ClearFailure()
	s.checkStrings()
	return end, err
}

// isWhole reports whether a record really ends at an offset. Of 2024-01-02, the
// number 2024 does not, and the error follows when no comma does.
func (s *selection) isWhole(end int) bool { return end != 0 && !jsonptr.Truncates(s.Data, end) }
