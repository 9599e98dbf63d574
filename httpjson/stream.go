package httpjson

import (
	"errors"
	"iter"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/abort"
	"github.com/briskgo/brisk/internal/pool"
)

// WriteArray answers with the items as a JSON array, in constant memory. Output
// is sent in batches of up to 64 KiB, and no item waits more than 10 ms for the
// next. The iterator must not use w.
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
	out := &stream{w: w, status: cfg.status, contentType: frame.contentType}
	out.batch = buf.NewBatchWriter(out)
	panicking := true
	defer func() {
		if panicking && out.abandon() {
			abort.Break(w)
		}
	}()
	err := encodeItems(out, r, items, cfg, frame)
	panicking = false
	if err == nil {
		return out.finish()
	}
	if !out.abandon() {
		cfg.fail(w, r, err)
		return err
	}
	if !out.lost.Load() {
		cfg.report(r, err)
	}
	abort.Transfer(w)
	return err
}

func encodeItems[T any](out *stream, r *http.Request, items iter.Seq2[T, error], cfg config, frame framing) error {
	var current T // one allocation, not one for each item
	record := append(pool.Get(4<<10), frame.open...)
	defer func() { pool.Put(record) }()
	between := ""
	for item, err := range items {
		if err == nil {
			err = r.Context().Err()
		}
		if err != nil {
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
	if err := r.Context().Err(); err != nil {
		return err
	}
	return out.add(append(record, frame.close...))
}

var errClientLost = errors.New("httpjson: the client stopped receiving")

// A stream is a response that gets its status with its first batch. Batches come
// from the handler's goroutine or from the BatchWriter's timer.
type stream struct {
	batch *buf.BatchWriter
	lost  atomic.Bool // a write has failed

	mu          sync.Mutex
	w           http.ResponseWriter // nil once the stream has ended
	status      int
	contentType string
	started     bool
	finishing   bool
}

func (s *stream) add(record []byte) error {
	if _, err := s.batch.Write(record); err != nil || s.lost.Load() {
		return errClientLost
	}
	return nil
}

// Write sends a batch. It never fails, since a response cannot recover and the
// BatchWriter would go on trying.
func (s *stream) Write(batch []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil {
		return len(batch), nil
	}
	s.start()
	_, err := s.w.Write(batch)
	if err == nil && !s.finishing { // the server flushes the last batch, with the end of the body
		err = http.NewResponseController(s.w).Flush()
	}
	if err != nil && !errors.Is(err, http.ErrNotSupported) {
		s.lost.Store(true)
	}
	return len(batch), nil
}

// start sends the status, once. The caller holds mu.
func (s *stream) start() {
	if !s.started {
		s.started = true
		if !isJSON(contentType(s.w.Header())) || s.contentType != jsonType {
			s.w.Header().Set("Content-Type", s.contentType)
		}
		s.w.WriteHeader(s.status)
	}
}

// finish sends the rest.
func (s *stream) finish() error {
	s.mu.Lock()
	s.finishing = true
	s.start()
	s.mu.Unlock()
	if s.batch.Close() != nil || s.lost.Load() {
		return errClientLost
	}
	return nil
}

// abandon drops what is waiting, and reports whether the status has been sent.
func (s *stream) abandon() (started bool) {
	s.mu.Lock()
	s.w, started = nil, s.started
	s.mu.Unlock()
	s.batch.Close()
	return started
}
