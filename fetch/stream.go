package fetch

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"sync"
	"time"
)

// A Stream is a body that is read as it arrives. See [Open].
type Stream struct {
	// Header is that of the reply with which the body began.
	Header http.Header

	// Size is the length of the whole body, or -1 if the server did not state it.
	Size int64

	cancel context.CancelCauseFunc

	mu      sync.Mutex // held by Read, so that Close can wait for it
	worker  *worker
	job     job
	reply   *reply // nil between attempts
	version version
	isOpen  bool  // a first reply has set Header and Size
	broken  error // why reply can give no more
	err     error // what Read returns from now on

	// These describe the bytes that the caller has been given.
	offset int64
	tail   []byte       // the last overlapSize of them
	hash   maphash.Hash // to recognise them in a reply that starts from the beginning
	sums   checksums    // only if the request has a digest
}

// Open starts one download, and returns its body as a stream, which takes no
// memory to speak of however large it is. The caller must close it.
//
// Open and Read retry as [ToFiles] does. After a break, Read asks for the rest;
// from a server that cannot send a range it takes the whole body again, and
// checks and skips what it has already returned. So a Stream that ends with
// [io.EOF] has given one whole version of the file. If the file changed in
// between, Read fails with [ErrChanged].
//
// If the request has a digest, a body that fails it ends with [ErrChecksum].
// Earlier bytes have been returned by then: commit what you made of them only
// after io.EOF.
//
// Streams share a pool of connections, unless [Options.Client] has a transport.
// The options for files, memory and concurrency do not apply, and a server's
// Retry-After holds up only the stream that got it.
func Open(ctx context.Context, req Request, opts Options) (*Stream, error) {
	opts = opts.withDefaults()
	s := &Stream{job: job{Request: req, host: new(host)}, sums: newChecksums(&req)}
	if err := checkHeader(opts.Header); err != nil {
		return nil, s.job.failure(err)
	}
	if _, err := req.parse(); err != nil {
		return nil, s.job.failure(err)
	}
	ctx, s.cancel = context.WithCancelCause(ctx)
	s.worker = newWorker(ctx, &opts, streamTransport())
	err := s.connect()
	if err != nil {
		err = s.reconnect(err)
	}
	if err != nil {
		s.end(s.job.failure(err))
		return nil, s.err
	}
	return s, nil
}

// Read implements [io.Reader]. Any error but [io.EOF] is an [*Error], and is
// final.
func (s *Stream) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.err == nil && len(p) > 0 {
		if s.broken != nil {
			if err := s.reconnect(s.broken); err != nil {
				s.end(s.job.failure(err))
				break
			}
		}
		n, err := s.reply.Read(p)
		if err == nil {
			err = s.reply.readEnd()
		}
		if isEnd(err) {
			return s.finish(p[:n])
		}
		s.broken = err
		// The last bytes come only through finish, so if the end was wrong they
		// are asked for again.
		areLast := s.reply.size >= 0 && s.reply.have >= s.reply.size
		if n > 0 && !areLast {
			s.record(p[:n])
			return n, nil
		}
	}
	return 0, s.err
}

// Close ends the download, and always returns nil. It may be called more than
// once, and from another goroutine to interrupt a Read.
func (s *Stream) Close() error {
	s.cancel(http.ErrBodyReadAfterClose)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.end(s.job.failure(http.ErrBodyReadAfterClose))
	}
	return nil
}

// record notes that the caller is given p.
func (s *Stream) record(p []byte) {
	s.offset += int64(len(p))
	s.hash.Write(p)
	if s.job.SHA256 != "" {
		s.sums.add(p)
	}
	fresh := p[max(0, len(p)-overlapSize):]
	kept := s.tail[max(0, len(s.tail)+len(fresh)-overlapSize):]
	s.tail = append(s.tail[:0], kept...)
	s.tail = append(s.tail, fresh...)
}

// finish ends the stream with its last bytes. It withholds them if the digest is
// wrong, since a reader that knows how much it needs never asks for the end.
func (s *Stream) finish(last []byte) (int, error) {
	s.record(last)
	if err := s.sums.verify(&s.job.Request); err != nil {
		s.end(s.job.failure(err))
		return 0, s.err
	}
	s.end(io.EOF)
	return len(last), io.EOF
}

// end releases everything, and makes err the outcome of every later Read.
func (s *Stream) end(err error) {
	s.err = err
	s.closeReply()
	s.worker.close()
	s.cancel(nil)
}

func (s *Stream) closeReply() {
	if s.reply != nil {
		s.reply.close()
		s.reply = nil
	}
}

// reconnect follows the failure err with further attempts, while they are worth
// making. It returns nil once s.reply stands at s.offset.
func (s *Stream) reconnect(err error) error {
	ctx, opts := s.worker.ctx, s.worker.opts
	s.job.retryState(opts).reach(s.offset)
	for err != nil {
		s.closeReply()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		plan := s.job.planRetry(err, opts)
		if !plan.retry {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(plan.delay):
		}
		err = s.connect()
	}
	return nil
}

// connect makes one attempt to get a reply that stands at s.offset.
func (s *Stream) connect() (err error) {
	from := resumePoint{version: s.version, offset: s.offset}
	if s.version.isDated() {
		from.overlap = s.tail
	}
	s.reply, err = s.worker.getRest(&s.job, from)
	switch {
	case err != nil:
		return err
	case s.reply.offset > 0:
		return nil
	case !s.isOpen:
		s.isOpen = true
		s.Header, s.Size, s.version = s.reply.Header, s.reply.size, resumableVersion(s.reply)
		return nil
	}
	return s.skipReturned()
}

// skipReturned reads past the bytes that the caller already has, in a reply that
// starts from the beginning, and checks that they are the same.
func (s *Stream) skipReturned() error {
	r := s.reply
	changed := fmt.Errorf("%w, after %d bytes had been read", ErrChanged, s.offset)
	if r.size < 0 {
		r.size = s.Size
	}
	if s.Size >= 0 && r.size != s.Size {
		return changed
	}
	stated := s.version.statedBy(r.Response)
	if s.version.validator != "" && stated != "" && stated != s.version.validator {
		return changed
	}

	var again maphash.Hash
	again.SetSeed(s.hash.Seed())
	n, err := io.Copy(&again, io.LimitReader(r, s.offset))
	if err != nil {
		return err
	}
	if n != s.offset || again.Sum64() != s.hash.Sum64() {
		return changed
	}
	s.version = resumableVersion(r) // the bytes from here on are this reply's
	return nil
}
