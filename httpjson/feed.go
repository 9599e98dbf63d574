package httpjson

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/buf"
)

var errClientLost = errors.New("httpjson: the client stopped receiving")

// A feed is a stream's response, which gets its status with its first batch.
// Batches come from the handler's goroutine or from the BatchWriter's timer.
type feed struct {
	batch   *buf.BatchWriter
	failure atomic.Pointer[error] // of a write

	mu          sync.Mutex
	w           http.ResponseWriter // nil once the feed is abandoned
	r           *http.Request
	status      int
	contentType string
	started     bool
	finishing   bool
	duplex      bool // the server has left the request's body to us
}

func newFeed(w http.ResponseWriter, r *http.Request, status int, contentType string) *feed {
	f := &feed{w: w, r: r, status: status, contentType: contentType}
	f.batch = buf.NewBatchWriter(f)
	return f
}

func (f *feed) add(record []byte) error {
	_, _ = f.batch.Write(record) // as f.Write never fails
	return f.failed()
}

func (f *feed) failed() error {
	if err := f.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Write sends a batch. It never fails, since a response cannot recover and the
// BatchWriter would go on trying.
func (f *feed) Write(batch []byte) (n int, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if n = len(batch); f.w == nil || f.failed() != nil {
		return n, nil
	}
	defer func() {
		if cause := recover(); cause != nil { // on the timer's goroutine it would end the program
			f.failure.Store(new(fmt.Errorf("httpjson: the ResponseWriter panicked: %v", cause)))
		}
	}()
	f.start()
	_, err := f.w.Write(batch)
	if err == nil && !f.finishing { // the server flushes the last batch, with the end of the body
		err = flush(f.w)
	}
	if err != nil {
		f.failure.Store(&errClientLost)
	}
	return n, nil
}

// flush does nothing where w cannot flush, which echo's writers say by a panic.
func flush(w http.ResponseWriter) error {
	defer func() { _ = recover() }()
	if err := http.NewResponseController(w).Flush(); !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil
}

// start sends the status, once.
func (f *feed) start() {
	if f.started {
		return
	}
	f.started = true
	if !isJSON(contentType(f.w.Header())) || f.contentType != jsonType {
		f.w.Header().Set("Content-Type", f.contentType)
	}
	if !f.finishing && f.r.ProtoMajor == 1 && f.r.ContentLength != 0 {
		f.keepRequestBody()
	}
	f.w.WriteHeader(f.status)
}

// keepRequestBody stops an HTTP/1 server from discarding, as the reply begins,
// what the iterator has yet to read. It does not do that to a full-duplex
// exchange, nor on a connection that it will close.
//
// Go 1.26 panics if a full-duplex handler leaves a body unfinished and the
// connection lives on. So finish closes the body, which waits for the rest of it;
// where the client may be holding that back, the connection goes instead.
func (f *feed) keepRequestBody() {
	enabled := http.NewResponseController(f.w).EnableFullDuplex() == nil
	f.duplex = enabled && f.r.ContentLength > 0 && f.r.Header.Get("Expect") == ""
	if !f.duplex {
		f.w.Header().Set("Connection", "close")
	}
}

// finish sends the rest.
func (f *feed) finish() error {
	f.mu.Lock()
	f.finishing = true
	f.mu.Unlock()
	f.batch.Close() // after which this goroutine is alone
	f.start()
	if f.duplex {
		f.r.Body.Close()
	}
	return f.failed()
}

// abandon drops what is waiting, and reports whether the status has been sent.
func (f *feed) abandon() (started bool) {
	f.mu.Lock()
	f.w, started = nil, f.started
	f.mu.Unlock()
	f.batch.Close()
	return started
}
