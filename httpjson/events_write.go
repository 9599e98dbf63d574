package httpjson

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/text"
)

// openingDelay is how long the status waits for the first event, so that an
// iterator which fails at once can still be answered with a problem.
const openingDelay = 50 * time.Millisecond

// WriteEvents answers with server-sent events, and sends each at once. While there
// is none it sends comments; see [KeepAlive]. The iterator must not use w, and one
// that waits should stop when r's context ends.
//
// The stream fails if events yields an error, an event cannot be encoded or has a
// line break in its name or ID, r's context ends, or the client stalls. If that is
// before the first event and within 50 ms, the answer is a problem document, as
// from a [Handler]. Later the transfer is broken off, so that the client cannot take
// it for complete, or with [ErrorEvent] the problem is sent as the last event.
// Either way the error is returned, and the handler must not use w again.
func WriteEvents[T any](w http.ResponseWriter, r *http.Request, events iter.Seq2[Event[T], error], opts ...Option) error {
	return writeEvents(w, r, opts, func(f *feed) error {
		var data, zero T // one allocation, not one for each event
		ctx := r.Context()
		for event, err := range events {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return err
			}
			data = event.Data
			if err := f.sendEvent(event.Name, event.ID, &data); err != nil {
				return err
			}
			data = zero // or an idle stream would keep its last event alive
		}
		return nil
	})
}

// writeEvents answers with the events that produce adds to a feed.
func writeEvents(w http.ResponseWriter, r *http.Request, opts []Option, produce func(*feed) error) error {
	header := w.Header()
	if len(header["Cache-Control"]) == 0 {
		header["Cache-Control"] = []string{"no-cache"}
	}
	header["X-Accel-Buffering"] = []string{"no"} // or nginx would hold events back

	f := newFeed(w, r, opts, text.Events, "text/event-stream")
	err := f.run(func() error {
		if !f.hasBody {
			return nil
		}
		f.mu.Lock()
		f.wakeAfter(openingDelay)
		f.mu.Unlock()
		return produce(f)
	})
	if err != nil {
		f.failEvents(err)
	}
	f.release()
	return err
}

func (f *feed) sendEvent(name, id string, data any) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.appendEvent(name, id, data); err != nil {
		f.pending = f.pending[:0]
		return err
	}
	f.sendPending()
	return f.err
}

func (f *feed) appendEvent(name, id string, data any) (err error) {
	if name != "" || id != "" {
		f.pending, err = text.AppendEventFields(f.pending, name, id)
	}
	if err != nil {
		return &encodeError{err}
	}
	return f.appendValue(data)
}

// keepAlive is the timer's work. Looking twice in each interval for a silence is
// cheaper than setting the timer again for every event.
func (f *feed) keepAlive() {
	wanted := f.cfg.keepAlive > 0
	silent := !f.sent
	f.sent = false
	if silent {
		if wanted {
			f.pending = append(f.pending, text.KeepAlive...)
		}
		f.flush() // the status, if nothing else
	}
	if wanted {
		f.wakeAfter(f.cfg.keepAlive / 2)
	}
}

// failEvents does not panic as other streams do, because a client that leaves is
// the ordinary end of a stream of events.
func (f *feed) failEvents(err error) {
	if !f.out.Started() {
		f.cfg.fail(&f.out, err)
		return
	}
	if f.cfg.errorEvent != "" && f.err == nil {
		problem := f.cfg.mapped(err)
		sendErr := f.sendProblem(problem)
		if sendErr == nil {
			if problem.StatusCode() >= http.StatusInternalServerError {
				httpstream.Report(f.cfg.onError, f.out.R, err)
			}
			return
		}
		if f.err == nil {
			err = errors.Join(err, fmt.Errorf("httpjson: sending that as an event: %w", sendErr))
		}
	}
	f.out.Break()
	httpstream.Report(f.cfg.onError, f.out.R, err)
}

func (f *feed) sendProblem(problem *Problem) error {
	if err := f.appendEvent(f.cfg.errorEvent, "", problem); err != nil {
		return err
	}
	return f.finish()
}
