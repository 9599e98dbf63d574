package httpjson

import (
	"iter"
	"net/http"
	"time"

	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/text"
)

const (
	batchSize  = 64 << 10
	batchDelay = 10 * time.Millisecond
)

// WriteArray answers with the items as a JSON array, in constant memory. Output
// is sent in batches of about 64 KiB, and no item waits more than 10 ms for the
// next. The iterator may read r.Body, but must not use w. For a HEAD request, it
// is stopped after one item.
//
// The stream fails if items yields an error, an item cannot be encoded, r's
// context ends, or the client stalls. If nothing has been sent by then, the answer
// is a problem document, as from a [Handler], and the error is returned. Otherwise
// the transfer is broken off, so that the client cannot take it for complete, and
// WriteArray panics with [http.ErrAbortHandler], which net/http expects. See
// [OnError] for what is reported.
func WriteArray[T any](w http.ResponseWriter, r *http.Request, items iter.Seq2[T, error], opts ...Option) error {
	return writeItems(newFeed(w, r, opts, text.Array, jsonTypeFor(w)), items)
}

// WriteNDJSON is like [WriteArray], but writes one item to a line, as
// application/x-ndjson.
func WriteNDJSON[T any](w http.ResponseWriter, r *http.Request, items iter.Seq2[T, error], opts ...Option) error {
	return writeItems(newFeed(w, r, opts, text.Lines, "application/x-ndjson"), items)
}

// Items adapts an iterator that cannot fail for [WriteArray], [WriteNDJSON] and
// [WriteEvents].
func Items[T any](values iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		values(func(value T) bool { return yield(value, nil) })
	}
}

func writeItems[T any](f *feed, items iter.Seq2[T, error]) error {
	sink := new(itemSink[T])
	sink.feed = f
	f.out.Room = &sink.headerRoom
	err := f.run(func() error {
		items(sink.add)
		sink.checkIdle()
		sink.ended = true
		return sink.err
	})
	if err != nil {
		f.cfg.fail(&f.out, err)
	}
	f.release()
	return err
}

// An itemSink stands for the body of a loop over the items, which would take an
// allocation for each of its variables.
type itemSink[T any] struct {
	feed       *feed
	busy       bool // add has not returned
	ended      bool
	err        error
	current    T
	headerRoom httpstream.HeaderRoom
}

func (s *itemSink[T]) add(item T, err error) (more bool) {
	s.checkIdle()
	if s.ended {
		panic("httpjson: the iterator went on after the end of the loop")
	}
	s.busy = true
	f := s.feed
	if err == nil {
		err = f.out.R.Context().Err()
	}
	if err == nil && f.hasBody {
		var zero T
		s.current = item
		err = f.addItem(&s.current)
		s.current = zero // or an idle stream would keep its last item alive
	}
	s.busy = false
	if err != nil || !f.hasBody {
		s.ended = true
		s.err = err
	}
	return !s.ended
}

// checkIdle keeps a stream that has lost an item from passing for complete.
func (s *itemSink[T]) checkIdle() {
	if s.busy {
		panic("httpjson: the iterator recovered from a panic in yield, or called it from two goroutines")
	}
}

// addItem adds v to the batch, and sends that if it is full.
func (f *feed) addItem(v any) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	startsBatch := len(f.pending) == 0
	if err := f.appendValue(v); err != nil {
		f.pending = f.pending[:0]
		return err
	}
	if startsBatch { // even a full one, whose memory the timer frees if no other follows
		f.wakeAfter(batchDelay)
	}
	if len(f.pending) >= batchSize {
		f.flush()
	}
	return f.err
}
