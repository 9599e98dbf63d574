package httpjson

import (
	"errors"
	"iter"
	"net/http"

	"github.com/briskgo/brisk/internal/abort"
	"github.com/briskgo/brisk/internal/pool"
)

// WriteArray answers with the items as a JSON array, in constant memory. Output
// is sent in batches of up to 64 KiB, and no item waits more than 10 ms for the
// next. The iterator may read r.Body, but must not use w. For a HEAD request, it
// is stopped after one item.
//
// The stream fails if items yields an error, an item cannot be encoded, or r's
// context ends. If nothing has been sent by then, the answer is a problem
// document, as from a [Handler], and the error is returned. Otherwise the
// transfer is broken off, so that the client cannot take it for complete, and
// WriteArray panics with [http.ErrAbortHandler], which net/http expects. See
// [OnError] for what is reported.
func WriteArray[T any](w http.ResponseWriter, r *http.Request, items iter.Seq2[T, error], opts ...Option) error {
	return writeStream(w, r, items, configure(opts), framing{contentType: jsonType, open: "[", between: ",", close: "]"})
}

// WriteNDJSON is like [WriteArray], but writes one item to a line, as
// application/x-ndjson.
func WriteNDJSON[T any](w http.ResponseWriter, r *http.Request, items iter.Seq2[T, error], opts ...Option) error {
	return writeStream(w, r, items, configure(opts), framing{contentType: "application/x-ndjson", after: "\n"})
}

// Items adapts an iterator that cannot fail for [WriteArray] and [WriteNDJSON].
func Items[T any](values iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		values(func(value T) bool { return yield(value, nil) })
	}
}

// A framing is the text around a stream's items.
type framing struct {
	contentType                 string
	open, between, after, close string
}

func writeStream[T any](w http.ResponseWriter, r *http.Request, items iter.Seq2[T, error], cfg config, frame framing) error {
	out := newFeed(w, r, cfg.status, frame.contentType)
	panicking := true
	defer func() {
		if panicking && out.abandon() {
			abort.Break(w)
		}
	}()
	err := encodeItems(out, r, items, cfg, frame)
	panicking = false
	if err == nil {
		if err = out.finish(); err == nil {
			return nil
		}
	}
	if !out.abandon() {
		cfg.fail(w, r, err)
		return err
	}
	if !errors.Is(out.failed(), errClientLost) {
		cfg.report(r, err)
	}
	abort.Transfer(w)
	return err
}

func encodeItems[T any](out *feed, r *http.Request, items iter.Seq2[T, error], cfg config, frame framing) error {
	var current T // one allocation, not one for each item
	record := append(pool.Get(4<<10), frame.open...)
	defer func() { pool.Put(record) }()
	between, headerOnly := "", r.Method == http.MethodHead || !allowsBody(cfg.status)
	for item, err := range items {
		if err == nil {
			err = r.Context().Err()
		}
		if err != nil || headerOnly {
			return err
		}
		current = item
		encoded, err := cfg.codec.Append(append(record, between...), &current)
		if err != nil {
			return &encodeError{err}
		}
		record = append(encoded, frame.after...)
		if err := out.add(record); err != nil {
			return err
		}
		record, between = record[:0], frame.between
	}
	// An iterator may have stopped early, and silently, because the context ended.
	if err := r.Context().Err(); err != nil || headerOnly {
		return err
	}
	return out.add(append(record, frame.close...))
}
