package fetch

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/briskgo/brisk/fetch/internal/http1"
)

const (
	// maxDrain is the longest unwanted body that is read to save its connection.
	maxDrain = 16 << 10

	// maxChunkRead bounds a read of a chunked body. Inside a chunk, net/http
	// waits to fill the whole buffer, which on a slow line looks like a stall.
	maxChunkRead = 32 << 10
)

// A reply reads a response's body under the stall timer and the size limit, and
// reports progress.
type reply struct {
	*http.Response
	worker *worker
	id     int
	have   int64 // bytes of the whole body so far, resumed ones included
	size   int64 // of the whole body, or -1
}

// acceptWhole checks that the reply is a complete download of a permitted size.
func (r *reply) acceptWhole() error {
	switch r.StatusCode {
	case http.StatusOK, http.StatusNonAuthoritativeInfo, http.StatusNoContent:
		return r.accept(0, r.ContentLength)
	case http.StatusPartialContent: // unasked, but harmless if it is everything
		if span, ok := parseContentRange(r.Header.Get("Content-Range")); ok && span.start == 0 && span.end == span.size {
			return r.accept(0, span.size)
		}
	}
	if !r.Close && r.ContentLength <= maxDrain {
		r.worker.watch()
		_, err := io.CopyN(io.Discard, r.Body, maxDrain+1)
		_ = r.worker.unwatch(err) // the status is the better explanation
	}
	return statusError(r.Response)
}

// accept declares that the reply continues, from offset, a body of the given size.
func (r *reply) accept(offset, size int64) error {
	r.have, r.size = offset, size
	if limit := r.worker.opts.MaxSize; size > limit {
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, limit)
	}
	r.report(0)
	return nil
}

// Read returns [io.EOF] only at the end of the whole body.
func (r *reply) Read(p []byte) (int, error) {
	if len(r.TransferEncoding) > 0 {
		p = p[:min(len(p), maxChunkRead)]
	}
	r.worker.watch()
	n, err := r.Body.Read(p)
	err = r.worker.unwatch(err)
	r.have += int64(n)
	switch limit := r.worker.opts.MaxSize; {
	case r.size >= 0 && r.have > r.size, errors.Is(err, http1.ErrOverlong):
		return 0, transientError{http1.ErrOverlong}
	case r.have > limit:
		return 0, fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)
	case n > 0:
		r.report(n)
	}
	switch {
	case err == nil, isEnd(err) && r.have >= r.size:
		return n, err
	case isEnd(err):
		err = io.ErrUnexpectedEOF
	}
	if r.size < 0 {
		return n, transientError{fmt.Errorf("cut off after %d bytes: %w", r.have, err)}
	}
	return n, transientError{fmt.Errorf("cut off after %d of %d bytes: %w", r.have, r.size, err)}
}

// fill reads into b's spare capacity, and reports whether that took it to the
// end of the body.
func (r *reply) fill(b []byte) (_ []byte, ended bool, err error) {
	for err == nil && len(b) < cap(b) {
		var n int
		n, err = r.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
	}
	for err == nil && r.have == r.size { // nothing is left to read but the end
		_, err = r.Read(make([]byte, 1))
	}
	if isEnd(err) {
		return b, true, nil
	}
	return b, false, err
}

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped EOF is a broken connection
}

func (r *reply) report(n int) {
	if progress := r.worker.opts.Progress; progress != nil {
		progress(Progress{ID: r.id, New: int64(n), Have: r.have, Size: r.size})
	}
}

func (r *reply) close() {
	r.Body.Close()
	r.Response = nil
}
