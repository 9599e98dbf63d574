package fetch

import (
	"fmt"
	"io"
	"net/url"
	"os"
)

// firstGuess is the buffer that a body of unknown length starts in.
const firstGuess = 32 << 10

// A memorySink reads bodies into buffers on loan from a budget.
type memorySink struct{ budget *budget }

func (*memorySink) admit(*job, *url.URL) error { return nil }

func (*memorySink) retire(*job, bool) {}

func (s *memorySink) attempt(w *worker, j *job) (Result, storeFunc, error) {
	r, err := w.getWhole(j)
	if err != nil {
		return Result{}, nil, err
	}
	defer r.close()
	l, err := s.read(r)
	if err == nil && j.SHA256 != "" {
		sums := newChecksums(&j.Request)
		sums.add(l.buf)
		err = sums.verify(&j.Request)
	}
	if err != nil {
		l.drop()
		return Result{}, nil, err
	}
	n := len(l.buf)
	return Result{Size: int64(n), Header: r.Header, Body: l.buf[:n:n], lease: l}, nil, nil
}

// read returns the body of r. Even with an error, the caller drops the lease.
func (s *memorySink) read(r *reply) (*lease, error) {
	size := r.size
	if size < 0 {
		size = min(firstGuess, s.budget.total)
	}
	l := s.budget.try(size)
	hasWaited := l == nil
	var err error
	if hasWaited {
		l, err = s.budget.wait(r.worker.ctx, size)
		if err != nil {
			return nil, err
		}
	}
	var ended bool
	l.buf, ended, err = r.fill(l.buf)
	if hasWaited && isTransient(err) && r.worker.opts.Retries > 0 {
		// The server may have given up on us during the wait. An ordinary retry
		// would go to the back of the line, and be given up on again.
		if err := r.askAgain(); err != nil {
			return l, err
		}
		l.buf, ended, err = r.fill(l.buf[:0])
	}
	if ended || err != nil {
		return l, err
	}
	return s.readInPieces(r, pieces{l})
}

// pieces hold, in order, a body whose length is not yet known.
type pieces []*lease

func (p *pieces) drop() {
	for _, l := range *p {
		l.drop()
	}
	*p = nil
}

// readInPieces finishes the body that starts in body, and joins its pieces.
func (s *memorySink) readInPieces(r *reply, body pieces) (_ *lease, err error) {
	defer body.drop()
	for ended := false; !ended; {
		l := s.budget.try(min(max(r.have, 1), largeBuffer))
		if l == nil {
			return s.readViaDisk(r, &body)
		}
		body = append(body, l)
		l.buf, ended, err = r.fill(l.buf)
		if err != nil {
			return nil, err
		}
	}
	whole := s.budget.try(r.have)
	if whole == nil {
		return s.readViaDisk(r, &body)
	}
	for _, l := range body {
		whole.buf = append(whole.buf, l.buf...)
	}
	return whole, nil
}

// readViaDisk finishes a body for which there is no room now. Bodies that each
// waited for more while holding some would wait for each other, so this one
// gives its memory back, learns its length, and then waits for exactly that.
func (s *memorySink) readViaDisk(r *reply, start *pieces) (*lease, error) {
	f, err := os.CreateTemp("", "brisk-fetch-")
	if err != nil {
		return nil, fmt.Errorf("the memory budget is full: %w", err)
	}
	if os.Remove(f.Name()) != nil { // Windows removes no open file
		defer os.Remove(f.Name())
	}
	defer f.Close()

	for _, l := range *start {
		if _, err := f.Write(l.buf); err != nil {
			return nil, err
		}
	}
	start.drop()
	if _, err := io.Copy(f, r); err != nil {
		return nil, err
	}
	l, err := s.budget.wait(r.worker.ctx, r.have)
	if err != nil {
		return nil, err
	}
	l.buf = l.buf[:r.have]
	_, err = f.ReadAt(l.buf, 0)
	return l, err
}
