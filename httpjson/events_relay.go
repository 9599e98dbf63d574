package httpjson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/json"
)

// RelayEvents answers with the server-sent events that it reads from upstream. It
// is [WriteEvents] of [Events] for a proxy that changes none of them, at less cost:
// nothing is decoded, and events that arrive together leave in one write. None
// waits for the next. Request the upstream with r's context, so that a client that
// leaves ends the wait for it.
//
// Each event's data must be JSON or empty, and is sent on one line. If it is not,
// or upstream fails, the stream fails as in WriteEvents, with the status 502. The
// upstream's own error events and its "data: [DONE]" are passed on.
func RelayEvents(w http.ResponseWriter, r *http.Request, upstream io.Reader, opts ...Option) error {
	return writeEvents(w, r, opts, func(f *feed) error {
		events := text.NewEventReader(upstream, f.cfg.limit)
		defer events.Close()
		relay := &eventRelay{feed: f, events: events}
		events.BeforeRead = relay.sendPending
		err := relay.run()
		if err != nil {
			relay.sendPending() // what came before the failure
		}
		return err
	})
}

type eventRelay struct {
	feed   *feed
	events *text.EventReader
	lastID string
	data   json.RawMessage // a field, to save an allocation for each event
}

func (r *eventRelay) run() error {
	ctx := r.feed.out.R.Context()
	for {
		err := r.events.Next()
		if errors.Is(err, text.ErrEndMarker) {
			r.feed.cfg.endMarker = true
			return nil
		}
		if err != nil {
			return cmp.Or(ctx.Err(), badGateway(r.feed.cfg.endOfEvents(err)))
		}
		if err := cmp.Or(ctx.Err(), r.add()); err != nil {
			return err
		}
	}
}

// add adds the event that has just been read to what is pending.
func (r *eventRelay) add() error {
	f := r.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	before := len(f.pending)
	name, id := r.events.Name(), r.events.ID()
	f.pending, _ = text.AppendEventFields(f.pending, name, "") // a name that was read has no line break
	if id != r.lastID {
		f.pending = text.AppendEventID(f.pending, id)
		r.lastID = id
	}

	var err error
	r.data = r.events.Data()
	switch {
	case len(bytes.TrimSpace(r.data)) == 0:
		f.appendText("")
	case !vector.ValidUTF8(r.data):
		err = errNotUTF8
	default:
		err = f.appendValue(&r.data)
	}
	r.data = nil
	if err != nil {
		f.pending = f.pending[:before]
		return badGateway(fmt.Errorf("httpjson: the upstream's event is not JSON in UTF-8: %.100q", r.events.Data()))
	}
	return f.err
}

func (r *eventRelay) sendPending() {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	r.feed.sendPending()
}

// badGateway blames the upstream for err, unless that is nil or a timeout.
func badGateway(err error) error {
	if err == nil || problemFor(err).Status == http.StatusServiceUnavailable {
		return err
	}
	return &Problem{Status: http.StatusBadGateway, Err: err}
}
