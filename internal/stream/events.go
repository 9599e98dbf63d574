package stream

import (
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text"
)

// An EventDecoder decodes the data of the events that a [text.EventReader] reads.
type EventDecoder[T any] struct {
	config Config
	events *text.EventReader
	engine *decode.Decoder // nil while the reader waits
	target target[T]
}

// NewEventDecoder returns an EventDecoder for events. Call Park after use.
func NewEventDecoder[T any](c Config, events *text.EventReader) *EventDecoder[T] {
	d := &EventDecoder[T]{config: c, events: events}
	events.BeforeRead = d.Park
	return d
}

// Decode returns the value of the current event, which is good until the next
// call. Empty data gives the zero T. An error's place is within the data.
func (d *EventDecoder[T]) Decode() (*T, error) {
	value := d.target.next(d.config.Engine)
	data := d.events.Data()
	switch {
	case len(data) == 0:
		return value, nil
	case d.config.Engine.MaxBytes != 0 && len(data) > d.config.Engine.MaxBytes:
		return nil, d.config.Report(refused(text.RefuseSize(1, d.config.Engine.MaxBytes), nil))
	}
	if d.engine == nil {
		d.engine = d.config.begin()
	}
	if err := d.config.decodeRecord(d.engine, d.events.Scan(&d.engine.Scanner), data, 1, value); err != nil {
		return nil, err
	}
	return value, nil
}

// Park gives the engine back to its pool until the next Decode, and lets go of
// the last value.
func (d *EventDecoder[T]) Park() {
	if d.engine != nil {
		d.engine.End()
		d.engine = nil
		d.target.next(d.config.Engine)
	}
}
