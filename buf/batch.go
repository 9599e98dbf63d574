package buf

import (
	"io"
	"sync"
	"time"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	defaultBatchSize  = 64 << 10
	defaultBatchDelay = 10 * time.Millisecond
	// retryDelay spaces the timer's attempts on a failing destination.
	retryDelay = 100 * time.Millisecond
)

// A BatchWriter gathers records, such as log lines, and passes many to its
// destination in one write. It is safe for concurrent use. Each call to Write is
// one record, which is never split between batches or mixed with another.
//
// A batch is sent when it is full, when its first record has waited for the
// delay, and on Flush and Close. A crash or [os.Exit] loses what is waiting: the
// last 10 ms by default, and never more than two batches.
//
// A slow destination makes Write block. A failing one loses nothing that Write
// has accepted: the bytes are kept and tried again, from where they stopped.
type BatchWriter struct {
	size  int
	delay time.Duration

	// mu is never held during output, so records go on gathering while a batch
	// is sent.
	mu      sync.Mutex
	filling []byte
	timer   *time.Timer
	closed  bool

	sendMu sync.Mutex // taken before mu
	dst    io.Writer
	unsent []byte // older than filling; left over only when dst has failed
}

// A BatchOption adjusts a [BatchWriter].
type BatchOption func(*BatchWriter)

// BatchSize sets the most bytes in a batch; the default is 64 KiB. A longer
// record is sent by itself.
func BatchSize(n int) BatchOption {
	return func(w *BatchWriter) { w.size = n }
}

// BatchDelay sets how long a record may wait for others; the default is 10 ms.
func BatchDelay(d time.Duration) BatchOption {
	return func(w *BatchWriter) { w.delay = d }
}

// NewBatchWriter returns a BatchWriter that writes to dst, one call at a time.
// Close it before the program ends.
func NewBatchWriter(dst io.Writer, opts ...BatchOption) *BatchWriter {
	w := &BatchWriter{dst: dst, size: defaultBatchSize, delay: defaultBatchDelay}
	for _, opt := range opts {
		opt(w)
	}
	return w
}

// Write adds the record p, which it does not retain.
//
// It fails only if the destination does while p cannot wait: there is no room
// left for it, or w is closed. The count is then 0 if p was refused, or len(p)
// if it was partly sent, in which case the rest precedes any later record.
func (w *BatchWriter) Write(p []byte) (int, error) {
	if len(p) == 0 || w.add(p) {
		return len(p), nil
	}
	w.sendMu.Lock()
	defer w.sendMu.Unlock()
	if w.add(p) { // another goroutine has made room
		return len(p), nil
	}
	err := w.flush()
	if w.add(p) {
		return len(p), nil
	}
	if err != nil {
		return 0, err
	}
	n, err := writeFully(w.dst, p)
	if 0 < n && n < len(p) {
		w.keep(append(pool.Get(len(p)-n), p[n:]...))
		n = len(p)
	}
	return n, err
}

// Flush sends every record accepted so far. After an error they are still kept.
func (w *BatchWriter) Flush() error {
	w.sendMu.Lock()
	defer w.sendMu.Unlock()
	return w.flush()
}

// Close flushes w and stops its timer; it does not close the destination. Later
// writes go straight through. If Close fails, it can be called again.
func (w *BatchWriter) Close() error {
	w.mu.Lock()
	w.closed = true
	if w.timer != nil {
		w.timer.Stop()
	}
	w.mu.Unlock()
	return w.Flush()
}

// add puts p in the current batch, if it may.
func (w *BatchWriter) add(p []byte) bool {
	w.mu.Lock()
	fits := !w.closed && len(p) <= w.size-len(w.filling)
	if fits {
		if w.filling == nil {
			w.filling = pool.Get(min(w.size, defaultBatchSize))
			w.flushAfter(w.delay)
		}
		w.filling = append(pool.Grow(w.filling, len(p)), p...)
	}
	w.mu.Unlock()
	return fits
}

// flushAfter sets the timer. The caller holds mu.
func (w *BatchWriter) flushAfter(d time.Duration) {
	if w.timer != nil {
		w.timer.Reset(d)
		return
	}
	// A failure here keeps the records, and is met again by the next caller.
	w.timer = time.AfterFunc(d, func() { _ = w.Flush() })
}

// flush sends what was left over, then the current batch. The caller holds
// sendMu, as for the methods below.
func (w *BatchWriter) flush() error {
	leftover := w.unsent
	w.unsent = nil
	if err := w.send(leftover); err != nil {
		return err
	}
	w.mu.Lock()
	batch := w.filling
	w.filling = nil
	w.mu.Unlock()
	return w.send(batch)
}

// send writes and releases batch, or keeps the part that was not written.
func (w *BatchWriter) send(batch []byte) error {
	n, err := writeFully(w.dst, batch)
	if err != nil {
		w.keep(batch[:copy(batch, batch[n:])])
		return err
	}
	pool.Put(batch)
	return nil
}

// keep holds rest for another attempt.
func (w *BatchWriter) keep(rest []byte) {
	w.unsent = rest
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.flushAfter(retryDelay)
	}
}

// writeFully writes p for as long as dst makes progress.
func writeFully(dst io.Writer, p []byte) (written int, err error) {
	for written < len(p) {
		var n int
		if n, err = dst.Write(p[written:]); n <= 0 {
			if err == nil {
				err = io.ErrShortWrite
			}
			break
		}
		written += n
	}
	return written, err
}
