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

func (s *fileSink) attempt(w *worker, j *job) (Result, error) {
	t, err := s.folder.findTarget(j)
	if err != nil {
		return Result{}, err
	}
	if t.own && s.hasDigest(j, t.name) {
		return Result{Name: t.name, Size: t.size, Existing: true}, nil
	}
	f := &fileTransfer{folder: s.folder, worker: w, job: j, target: t, sums: newChecksums(&j.Request)}
	defer f.unclaimTarget()
	return f.run()
}

// hasDigest reports whether a file has the SHA-256 that j asks for, if any.
func (s *fileSink) hasDigest(j *job, name string) bool {
	sums := newChecksums(&j.Request)
	return sums.sha == nil || sums.addFile(s.folder.root, name) == nil && sums.verify(&j.Request) == nil
}

// A fileTransfer is one attempt to download to a file.
type fileTransfer struct {
	*folder
	worker *worker
	job    *job
	target target

	part    *os.File // the partial file, once open
	version version  // of what it holds
	offset  int64    // its length before this attempt
	written int64    // its length now
	sums    checksums
}

func (f *fileTransfer) run() (Result, error) {
	if err := f.reopenPart(); err != nil {
		return Result{}, err
	}
	r, err := f.request()
	if err != nil {
		f.setAside(err)
		return Result{}, err
	}
	defer r.close()
	if err := f.receive(r); err != nil {
		f.setAside(err)
		if f.offset > 0 && errors.Is(err, ErrChecksum) {
			err = transientError{err} // the fault may lie in the old bytes, which are gone now
		}
		return Result{}, err
	}
	return Result{Name: f.target.name, Size: r.have, Resumed: f.offset, Header: r.Header}, nil
}

// request returns a reply that either continues the partial file or, with that
// discarded, holds the whole body.
func (f *fileTransfer) request() (*reply, error) {
	var ranges http.Header
	if f.offset > 0 {
		ranges = f.version.rangeHeader(f.offset)
	}
	r, err := f.worker.get(f.job, ranges)
	if err != nil {
		return nil, err
	}
	if ranges == nil || r.StatusCode != http.StatusPartialContent && r.StatusCode != http.StatusRequestedRangeNotSatisfiable {
		if err = r.acceptWhole(); err == nil {
			f.discardPart()
			f.offset = 0
		}
	} else if size, ok := f.version.continuedBy(r.Response, f.offset); ok {
		err = r.accept(f.offset, size)
	} else {
		r.close()
		f.discardPart()
		f.offset = 0
		return f.request()
	}
	if err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// receive writes r's body to the disk, checks it and gives it its name.
func (f *fileTransfer) receive(r *reply) error {
	if f.part == nil {
		if done, err := f.begin(r); done || err != nil {
			return err
		}
	}
	size := max(32<<10, min(maxCopyBuffer, allCopyBuffers/f.worker.opts.Concurrency))
	buffer := pool.Get(size)[:size]
	defer pool.Put(buffer)
	if _, err := io.CopyBuffer(f, r, buffer); err != nil {
		return err
	}
	return f.finishPart()
}

// begin finishes a small body, without a partial file if it can. For any other
// body it creates the partial file, with whatever it has read to find out.
func (f *fileTransfer) begin(r *reply) (done bool, err error) {
	if r.size > smallFile {
		return false, f.createPart(versionOf(r.Response))
	}
	size := int(r.size)
	if size < 0 {
		size = smallFile
	}
	start, whole, readErr := r.fill(pool.Get(size))
	defer pool.Put(start)
	if whole && !f.target.own {
		sums := newChecksums(&f.job.Request)
		sums.add(start)
		if err := sums.verify(&f.job.Request); err != nil {
			return false, err
		}
		note := func(modified int64) error { return f.noteFinished(r.have, sums.crc, modified) }
		if f.native.writeNew(f.target.name, start, f.sync, note) {
			return true, nil
		}
	}
	if err := f.createPart(versionOf(r.Response)); err != nil {
		return false, err
	}
	if _, err := f.Write(start); err != nil {
		return false, err
	}
	if whole {
		return true, f.finishPart()
	}
	return false, readErr
}

func (f *fileTransfer) noteFinished(size int64, crc uint32, modified int64) error {
	return f.journal.add(record{finishedFile, f.job.key, size, crc, modified, f.target.name})
}

func (f *fileTransfer) unclaimTarget() {
	if f.target.name != f.job.name { // that one is held until the job is retired
		f.unclaim(f.target.name, f.job.key)
	}
}
