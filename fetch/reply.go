package fetch

import (
	"errors"
	"fmt"
	"io"
	"net/http"
)

const (
	// maxDrain is the longest unwanted body that is read to save its connection.
	maxDrain = 16 << 10

	// maxChunkRead bounds a read of a chunked body. Inside a chunk, net/http
	// waits to fill the whole buffer, and meanwhile nothing is saved or reported.
	maxChunkRead = 32 << 10
)

var (
	errOverlong = errors.New("the server sent more than the length that it stated")
	errOnlyPart = errors.New("the server sent only a part of the file")
)

// A reply reads a response's body under the stall timer and the size limit, and
// reports progress.
type reply struct {
	*http.Response
	worker *worker
	offset int64 // where in the whole body the reader starts
	have   int64 // offset, plus the bytes read so far
	size   int64 // of the whole body, or -1
}

// acceptWhole returns r if it is a complete download of a permitted size, and
// closes it otherwise.
func (r *reply) acceptWhole() (*reply, error) {
	size, err := wholeSize(r.Response)
	if err != nil {
		r.discard()
		return nil, err
	}
	return r.accept(0, size)
}

// wholeSize checks that resp holds a whole body, and returns its length or -1.
func wholeSize(resp *http.Response) (int64, error) {
	span, hasRange := parseContentRange(resp.Header.Get("Content-Range"))
	switch resp.StatusCode {
	case http.StatusOK, http.StatusNonAuthoritativeInfo, http.StatusNoContent:
		// Content-Range has no meaning here (RFC 9110, section 14.4), but a server
		// or a cache that sends it is taken at its word unless the length belies it.
		switch {
		case !hasRange || span.size >= 0 && span.size == resp.ContentLength:
			return resp.ContentLength, nil
		case span.start == 0 && span.size < 0:
			return resp.ContentLength, nil
		case span.start == 0 && resp.ContentLength < 0:
			return span.size, nil
		}
		return 0, transientError{errOnlyPart}
	case http.StatusPartialContent: // unasked, but harmless if it is everything
		if hasRange && span.start == 0 && span.end == span.size {
			return span.size, nil
		}
	}
	return 0, statusError(resp)
}

// accept declares that r continues, from offset, a body of the given size. It
// returns r, or closes it if that size is not permitted.
func (r *reply) accept(offset, size int64) (*reply, error) {
	if limit := r.worker.opts.MaxSize; size > limit {
		r.close()
		return nil, fmt.Errorf("%w: the body has %d bytes, and the limit is %d", ErrTooLarge, size, limit)
	}
	r.offset, r.have, r.size = offset, offset, size
	r.report(0)
	return r, nil
}

// Read returns [io.EOF] only at the end of the whole body.
func (r *reply) Read(p []byte) (int, error) {
	stall := r.worker.stall
	if len(r.TransferEncoding) > 0 {
		p = p[:min(len(p), maxChunkRead)]
		stall.startTrickle()
	} else {
		stall.start()
	}
	n, err := r.Body.Read(p)
	err = stall.stop(err)
	r.have += int64(n)

	limit := r.worker.opts.MaxSize
	switch {
	case r.size >= 0 && r.have > r.size:
		return 0, transientError{errOverlong}
	case r.have > limit:
		return 0, fmt.Errorf("%w: the body has more than %d bytes", ErrTooLarge, limit)
	case n > 0:
		r.report(n)
	}
	if err == nil || isEnd(err) && r.have >= r.size {
		return n, err
	}
	if r.size < 0 {
		return n, fmt.Errorf("cut off after %d bytes: %w", r.have, networkError(err))
	}
	return n, fmt.Errorf("cut off after %d of %d bytes: %w", r.have, r.size, networkError(err))
}

// fill reads into b's spare capacity, and reports whether that took it to the
// end of the body.
func (r *reply) fill(b []byte) (_ []byte, ended bool, err error) {
	for err == nil && len(b) < cap(b) {
		var n int
		n, err = r.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
	}
	if err == nil {
		err = r.readEnd()
	}
	if isEnd(err) {
		return b, true, nil
	}
	return b, false, err
}

// readEnd returns nil if more bytes are due. Otherwise it reads the end of the
// body, and returns [io.EOF] or what was wrong there.
func (r *reply) readEnd() (err error) {
	for err == nil && r.have == r.size {
		_, err = r.Read(make([]byte, 1))
	}
	return err
}

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped EOF is a broken connection
}

func (r *reply) report(n int) {
	if progress := r.worker.opts.Progress; progress != nil {
		progress(Progress{ID: r.worker.job.ID, New: int64(n), Have: r.have, Size: r.size})
	}
}

// discard closes an unwanted reply. It first reads a short body to its end, so
// that the connection can be used again.
func (r *reply) discard() {
	if !r.Close && r.ProtoMajor == 1 && r.ContentLength <= maxDrain {
		r.worker.stall.start()
		_, _ = io.CopyN(io.Discard, r.Body, maxDrain+1) // a failure costs only the connection
		_ = r.worker.stall.stop(nil)
	}
	r.close()
}

// askAgain closes r, and puts in its place a new reply that holds the whole body.
func (r *reply) askAgain() error {
	r.close()
	_, err := r.worker.getWhole(r.worker.job) // a worker has one reply, which is r
	return err
}

func (r *reply) close() {
	if r.Response != nil {
		r.Body.Close()
		r.Response = nil
	}
}
