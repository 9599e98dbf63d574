package httpjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/vector"
)

// An Event is one server-sent event whose data is the JSON for a T.
type Event[T any] struct {
	Name string // empty if the event has none, which browsers call "message"
	ID   string // when reading, the last ID that the stream has set
	Data T
}

// endMarker is the data with which many APIs end a stream. It is not JSON.
const endMarker = "[DONE]"

// An EventError is an event that [Events] could not decode, or one that reports a
// failure; see [ErrorEvent]. The stream can be read on after it.
type EventError struct {
	Name, ID string
	Data     []byte // as it was sent
	Err      error  // why Data could not be decoded; nil for a reported failure
}

// Error returns the event's name and ID, with the cause or the start of the data.
func (e *EventError) Error() string {
	which := "httpjson: event"
	if e.Name != "" {
		which += fmt.Sprintf(" %.100q", e.Name)
	}
	if e.ID != "" {
		which += fmt.Sprintf(" with the ID %.100q", e.ID)
	}
	if e.Err == nil {
		return fmt.Sprintf("%s reports a failure: %.300q", which, e.Data)
	}
	return which + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *EventError) Unwrap() error { return e.Err }

var (
	errEventNotUTF8 = errors.New("the data is not UTF-8 text")
	errNoEndMarker  = fmt.Errorf("the stream ended before %s: %w", endMarker, io.ErrUnexpectedEOF)
)

// Events reads server-sent events from r, by the rules of the HTML standard, and
// decodes the data of each. It yields an event as soon as that is complete, and
// stops at the end of r or at "data: [DONE]". Empty data gives the zero T.
//
// An event that cannot be decoded gives an [*EventError], and the loop may go on.
// Any other error is the last: the reader's own, [io.ErrUnexpectedEOF] for a stream
// that is cut inside an event, or [json.ErrTooLarge] for an event over the [Limit].
func Events[T any](r io.Reader, opts ...Option) iter.Seq2[Event[T], error] {
	cfg := configure(opts)
	return func(yield func(Event[T], error) bool) {
		events := eventReader{input: text.NewInput(r), limit: cfg.limit}
		defer events.release()
		var data, zero T // one allocation, not one for each event
		for {
			err := events.next()
			if errors.Is(err, errEndOfEvents) && cfg.endMarker && !events.sawMarker {
				err = errNoEndMarker
			}
			if err != nil {
				if !errors.Is(err, errEndOfEvents) {
					yield(Event[T]{}, fmt.Errorf("httpjson: reading events: %w", err))
				}
				return
			}
			data = zero
			err = cfg.decodeEvent(&events, &data)
			if err != nil {
				data = zero
			}
			if !yield(Event[T]{events.name, events.id, data}, err) {
				return
			}
		}
	}
}

// decodeEvent decodes the data of the event that e has just read.
func (cfg *config) decodeEvent(e *eventReader, v any) error {
	var err error
	switch {
	case e.name != "" && e.name == cfg.errorEvent:
	case len(e.data) == 0:
		return nil
	case !vector.ValidUTF8(e.data):
		err = errEventNotUTF8
	default:
		err = cfg.unmarshal(e.data, v)
		if err == nil {
			return nil
		}
		err = cfg.codec.Explain(err, e.data, v)
	}
	return &EventError{Name: e.name, ID: e.id, Data: bytes.Clone(e.data), Err: err}
}
