package buf

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	// defaultBatchSize fits in a UDP datagram, in case a wrapper hides a socket.
	defaultBatchSize  = 60 << 10
	defaultBatchDelay = 10 * time.Millisecond

	// unbatched is a size that no two records fit in.
	unbatched = 1
)

// A BatchWriter gathers records, such as log lines, and passes many to its
// destination in one write. It is safe for concurrent use. Each call to Write is
// one record, which is never split between batches or mixed with another.
//
// A batch is sent when it is full, when its first record has waited for the
// delay, and on Flush and Close. A crash or [os.Exit] loses what is waiting: the
// last 10 ms by default, and never more than two batches.
//
// A slow destination makes Write block. If a write to it fails, the next call of
// Write, Flush or Close returns the error. That batch is not repeated, since it
// may have arrived in spite of the error; later ones are sent as usual.
type BatchWriter struct {
	delay time.Duration

	// mu is never held during output, so records go on gathering while a batch
	// is sent.
	mu      sync.Mutex
	filling []byte
	room    int // what Write may add to filling with no other check
	size    int
	timer   *time.Timer
	failure error // the first that no caller has been told of
	closed  bool

	sendMu sync.Mutex // taken before mu
	dst    io.Writer
}

// A BatchOption adjusts a [BatchWriter].
type BatchOption func(*BatchWriter)

// BatchSize sets the most bytes in a batch. A longer record is sent by itself.
//
// The default, which zero also means, is 60 KiB. For a pipe it is the most that
// the system keeps apart from other processes' writes, and a datagram socket gets
// each record by itself.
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
	w := &BatchWriter{dst: dst, delay: defaultBatchDelay}
	for _, opt := range opts {
		opt(w)
	}
	if w.size == 0 {
		w.size = batchSizeFor(dst)
	}
	return w
}

// Write adds the record p, which it does not retain. The count is always len(p):
// an error is the destination's, and may be about earlier records.
func (w *BatchWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	if len(p) < w.room {
		w.room -= len(p)
		w.filling = append(w.filling, p...)
		w.mu.Unlock()
		return len(p), nil
	}
	w.mu.Unlock()
	if len(p) > 0 && !w.add(p) {
		w.addAfterFlush(p)
	}
	return len(p), w.takeFailure()
}

// Flush sends every record that is waiting.
func (w *BatchWriter) Flush() error {
	w.sendMu.Lock()
	defer w.sendMu.Unlock()
	w.flush()
	return w.takeFailure()
}

// Close flushes w and stops its timer; it does not close the destination. Later
// writes go straight through.
func (w *BatchWriter) Close() error {
	w.mu.Lock()
	w.closed = true
	w.room = 0
	if w.timer != nil {
		w.timer.Stop()
	}
	w.mu.Unlock()
	return w.Flush()
}

// add puts p in the current batch, or starts one. It reports whether p fitted.
func (w *BatchWriter) add(p []byte) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || len(p) > w.size-len(w.filling) {
		return false
	}
	if w.filling == nil {
		w.filling = pool.Get(min(w.size, defaultBatchSize))
		w.startTimer()
	}
	w.filling = append(pool.Grow(w.filling, len(p)), p...)
	w.room = min(w.size, cap(w.filling)) - len(w.filling)
	return true
}

// addAfterFlush makes room for p, or sends it by itself.
func (w *BatchWriter) addAfterFlush(p []byte) {
	w.sendMu.Lock()
	defer w.sendMu.Unlock()
	if w.add(p) { // another goroutine has made room
		return
	}
	w.flush()
	if !w.add(p) {
		w.send(p)
	}
}

// startTimer has the new batch sent after the delay. The caller holds mu.
func (w *BatchWriter) startTimer() {
	if w.timer == nil {
		w.timer = time.AfterFunc(w.delay, w.timedFlush)
	} else {
		w.timer.Reset(w.delay)
	}
}

// timedFlush runs on the timer's goroutine, where a panic would end the program.
func (w *BatchWriter) timedFlush() {
	w.sendMu.Lock()
	defer w.sendMu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			w.recordFailure(fmt.Errorf("buf: the destination panicked: %v", cause))
		}
	}()
	w.flush()
}

// flush sends the current batch. The caller holds sendMu.
func (w *BatchWriter) flush() {
	w.mu.Lock()
	batch := w.filling
	w.filling = nil
	w.room = 0
	w.mu.Unlock()
	w.send(batch)
	pool.Put(batch)
}

// send writes p, and goes on after a short write only if that had no error. The
// caller holds sendMu.
func (w *BatchWriter) send(p []byte) {
	for len(p) > 0 {
		n, err := w.dst.Write(p)
		if err != nil || n <= 0 {
			w.recordFailure(cmp.Or(err, io.ErrShortWrite))
			return
		}
		p = p[min(n, len(p)):]
	}
}

func (w *BatchWriter) recordFailure(err error) {
	oversized := isOversizedDatagram(err)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure == nil {
		w.failure = err
	}
	w.room = 0 // so that the next Write looks
	if oversized {
		w.size = unbatched
	}
}

func (w *BatchWriter) takeFailure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := w.failure
	w.failure = nil
	return err
}
