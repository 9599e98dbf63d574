package httpjson

import (
	"iter"
	"net/http"
	"time"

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
	defer f.release()
	err := f.run(func() error {
		var current T // one allocation, not one for each item
		ctx := f.out.R.Context()
		hasBody := f.hasBody()
		for item, err := range items {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil || !hasBody {
				return err
			}
			current = item
			if err := f.addItem(&current); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = f.finish()
	}
	if err != nil {
		f.cfg.fail(&f.out, err)
	}
	return err
}

// addItem adds v to the batch, and sends that if it is full.
func (f *feed) addItem(v any) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	startsBatch := len(f.pending) == 0
	if err := f.appendValue(v); err != nil {
		return err
	}
	if len(f.pending) >= batchSize {
		f.flush()
	} else if startsBatch {
		f.wakeAfter(batchDelay)
	}
	return f.err
}
