package httpjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/stream"
	"github.com/briskgo/brisk/internal/text"
)

// An Event is one server-sent event whose data is the JSON for a T.
type Event[T any] struct {
	Name string // empty if the event has none, which browsers call "message"
	ID   string // when reading, the last ID that the stream has set
	Data T
}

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
	errNoEndMarker = fmt.Errorf("the stream ended before %s: %w", text.EndMarker, io.ErrUnexpectedEOF)
	errResumed     = errors.New("httpjson: an earlier loop over these events stopped early, and what it had read ahead is gone")
)

// Events reads server-sent events from r, by the rules of the HTML standard, and
// decodes the data of each. It yields an event as soon as that is complete, and
// stops at the end of r or at "data: [DONE]". Empty data gives the zero T.
//
// An event that cannot be decoded gives an [*EventError], and the loop may go on.
// Any other error is the last: the reader's own, [io.ErrUnexpectedEOF] for a stream
// that is cut inside an event, or [json.ErrTooLarge] for an event over the [Limit].
//
// Events reads ahead, so a loop that stops early cannot be taken up again.
func Events[T any](r io.Reader, opts ...Option) iter.Seq2[Event[T], error] {
	cfg := configure(opts)
	stopped := false
	return func(yield func(Event[T], error) bool) {
		if stopped {
			yield(Event[T]{}, errResumed)
			return
		}
		stopped = !readEvents(&cfg, r, yield)
	}
}

// readEvents reports false if yield has stopped it early.
func readEvents[T any](cfg *config, r io.Reader, yield func(Event[T], error) bool) bool {
	events := text.NewEventReader(r, cfg.limit)
	defer events.Close()
	decoder := stream.NewEventDecoder[T](bridge.PartsOf(cfg.codec).Records, events)
	for {
		if err := events.Next(); err != nil {
			decoder.Park() // not deferred, since a panic leaves the engine in mid-value
			if err = cfg.endOfEvents(err); err != nil {
				yield(Event[T]{}, err)
			}
			return true
		}

		name, id := events.Name(), events.ID()
		var data *T
		var err error
		switch {
		case cfg.errorEvent != "" && name == cfg.errorEvent:
		case cfg.v2 != nil:
			data, err = decodeByV2[T](cfg, events.Data())
		default:
			data, err = decoder.Decode()
		}
		var more bool
		if data != nil {
			more = yield(Event[T]{name, id, *data}, nil)
		} else {
			more = yield(Event[T]{Name: name, ID: id}, &EventError{name, id, bytes.Clone(events.Data()), err})
		}
		if !more {
			decoder.Park()
			return false
		}
	}
}

// endOfEvents returns what to yield for the error that has ended the events, or nil.
func (cfg *config) endOfEvents(err error) error {
	ended := err == io.EOF //nolint:errorlint // a wrapped one is the reader's failure
	switch {
	case ended && cfg.endMarker:
		err = errNoEndMarker
	case ended, errors.Is(err, text.ErrEndMarker):
		return nil
	}
	return fmt.Errorf("httpjson: reading events: %w", err)
}

func decodeByV2[T any](cfg *config, data []byte) (*T, error) {
	value := new(T)
	if len(data) == 0 {
		return value, nil
	}
	t := targetFor(value)
	if err := cfg.unmarshal(data, t); err != nil {
		return nil, cfg.explain(err, data, t)
	}
	return value, nil
}
