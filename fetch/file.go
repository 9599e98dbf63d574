package fetch

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	// smallFile is the size up to which a body is read whole before it is
	// written. A kill loses at most this much of a resumable file.
	smallFile = 64 << 10

	maxCopyBuffer  = 256 << 10
	allCopyBuffers = 16 << 20
)

// A fileSink writes bodies to the files of a folder.
type fileSink struct{ folder *folder }

func (s *fileSink) admit(j *job, u *url.URL) (err error) {
	if j.Name == "" {
		j.name, j.key = nameFromURL(u), keyOf(&j.Request, "")
	} else {
		if j.name, err = cleanName(j.Name); err != nil {
			return err
		}
		j.key = keyOf(&j.Request, j.name)
	}
	s.folder.claim(j.name, j.key) // of two URLs that want one name, the first gets it
	return nil
}

func (s *fileSink) retire(j *job) { s.folder.unclaim(j.name, j.key) }

func (s *fileSink) attempt(w *worker, j *job) (Result, storeFunc, error) {
	t, err := s.folder.findTarget(j)
	if err != nil {
		return Result{}, nil, err
	}
	if t.own && s.hasDigest(j, t.name) {
		return Result{Name: t.name, Size: t.size, Existing: true}, nil, nil
	}
	f := &fileTransfer{folder: s.folder, opts: w.opts, job: j, target: t, sums: newChecksums(&j.Request)}
	small, err := f.download(w)
	if small != nil {
		return Result{}, func() (Result, error) { return f.conclude(f.storeSmall(small)) }, nil
	}
	res, err := f.conclude(err)
	return res, nil, err
}

// hasDigest reports whether a file has the SHA-256 that j asks for, if any.
func (s *fileSink) hasDigest(j *job, name string) bool {
	sums := newChecksums(&j.Request)
	return sums.sha == nil || sums.addFile(s.folder.root, name) == nil && sums.verify(&j.Request) == nil
}

// A fileTransfer is one attempt to download to a file.
type fileTransfer struct {
	*folder
	opts   *Options
	job    *job
	target target
	header http.Header // of the reply

	part    *os.File // the partial file, once open
	version version  // of what it holds
	offset  int64    // its length before this attempt
	written int64    // its length now
	sums    checksums
}

// download finishes the file, or returns a small body for storeSmall.
func (f *fileTransfer) download(w *worker) (small []byte, err error) {
	if err := f.reopenPart(); err != nil {
		return nil, err
	}
	r, err := f.request(w)
	if err != nil {
		return nil, err
	}
	defer r.close()
	f.header = r.Header
	if f.part == nil {
		if small, err = f.begin(r); small != nil || err != nil {
			return small, err
		}
	}
	size := max(32<<10, min(maxCopyBuffer, allCopyBuffers/f.opts.Concurrency))
	buffer := pool.Get(size)[:size]
	defer pool.Put(buffer)
	if _, err := io.CopyBuffer(f, r, buffer); err != nil {
		return nil, err
	}
	return nil, f.finishPart()
}

// conclude ends the attempt, which failed unless err is nil.
func (f *fileTransfer) conclude(err error) (Result, error) {
	f.unclaimTarget()
	if err == nil {
		return Result{Name: f.target.name, Size: f.written, Resumed: f.offset, Header: f.header}, nil
	}
	f.keepPart(err)
	if f.offset > 0 && errors.Is(err, ErrChecksum) {
		err = transientError{err} // the fault may lie in the old bytes, which are gone now
	}
	return Result{}, err
}

// request returns a reply that either continues the partial file or, with that
// discarded, holds the whole body.
func (f *fileTransfer) request(w *worker) (*reply, error) {
	from := resumePoint{version: f.version, offset: f.offset}
	if f.version.isDated() {
		from.overlap = make([]byte, min(f.offset, overlapSize))
		if _, err := f.part.ReadAt(from.overlap, from.start()); err != nil {
			return nil, err
		}
	}
	r, err := w.getRest(f.job, from)
	if err == nil && r.offset == 0 {
		f.discardPart()
		f.offset = 0
	}
	return r, err
}

// begin returns the whole body if it is small. For any other it creates the
// partial file, with whatever it has read to find out.
func (f *fileTransfer) begin(r *reply) (small []byte, err error) {
	if r.size > smallFile {
		return nil, f.createPart(resumableVersion(r))
	}
	size := int(r.size)
	if size < 0 {
		size = smallFile
	}
	start, whole, readErr := r.fill(pool.Get(size))
	if whole {
		return start, nil
	}
	defer pool.Put(start)
	if err := f.createPart(resumableVersion(r)); err != nil {
		return nil, err
	}
	if _, err := f.Write(start); err != nil {
		return nil, err
	}
	return nil, readErr
}

// storeSmall writes a whole body, without a partial file if it can, and returns
// it to the pool.
func (f *fileTransfer) storeSmall(body []byte) error {
	defer pool.Put(body)
	f.sums.add(body)
	f.written = int64(len(body))
	if err := f.sums.verify(&f.job.Request); err != nil {
		return err
	}
	if err := f.createPart(version{size: f.written}); err != nil {
		return err
	}
	if _, err := f.part.Write(body); err != nil {
		return err
	}
	return f.finishPart()
}

func (f *fileTransfer) noteFinished(modified int64) error {
	return f.journal.add(record{finishedFile, f.job.key, f.written, f.sums.crc, modified, f.target.name})
}

func (f *fileTransfer) unclaimTarget() {
	if f.target.name != f.job.name { // that one is held until the job is retired
		f.unclaim(f.target.name, f.job.key)
	}
}
