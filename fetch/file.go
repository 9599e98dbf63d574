package fetch

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	// smallFile is the size up to which a body is read whole before it is
	// written. A kill loses at most this much of a resumable file.
	smallFile = 64 << 10

	minCopyBuffer  = 32 << 10
	maxCopyBuffer  = 256 << 10
	allCopyBuffers = 16 << 20
)

// A fileSink writes bodies to the files of a folder.
type fileSink struct{ *folder }

func (s fileSink) admit(j *job, u *url.URL) (err error) {
	j.identity, err = identify(&j.Request, u, s.opts)
	if err != nil {
		return err
	}
	s.claim(j.name, j) // of two URLs that want one name, the first gets it
	if s.journal.hasFormatOne {
		s.migratePart(j)
	}
	return nil
}

func (s fileSink) retire(j *job, succeeded bool) {
	// Two requests of one run for one place are for two files. While the claim
	// stands, the second cannot take the first one's file for its own.
	keepsClaim := j.place != 0 && (succeeded || s.opts.Refresh)
	if !keepsClaim {
		s.unclaim(j.name, j)
	}
}

func (s fileSink) attempt(w *worker, j *job) (Result, storeFunc, error) {
	t, err := s.findTarget(j, related)
	if err != nil {
		return Result{}, nil, err
	}
	if t.relation == own {
		s.finishRename(j.partName(), t.name)
	}
	f := &fileTransfer{folder: s.folder, job: j, target: t}
	if s.needsNoRequest(j, t) {
		res, err := f.conclude(f.keepExisting(t.file.version))
		return res, nil, err
	}
	small, err := f.download(w)
	if small != nil {
		return Result{}, func() (Result, error) { return f.conclude(f.storeSmall(small)) }, nil
	}
	res, err := f.conclude(err)
	return res, nil, err
}

// needsNoRequest reports whether t's file is known to be the one that j wants.
func (s fileSink) needsNoRequest(j *job, t target) bool {
	if t.relation == unrelated || t.cutShort {
		return false
	}
	if j.SHA256 == "" {
		return t.relation == own && !s.opts.Refresh
	}
	sums := newChecksums(&j.Request)
	err := sums.addFile(s.root, t.name)
	return err == nil && sums.verify(&j.Request) == nil
}

// A fileTransfer is one attempt to download to a file.
type fileTransfer struct {
	*folder
	job    *job
	target target
	part   *part // nil until there is one

	header   http.Header // of the reply
	version  version     // of the reply
	resumed  int64       // the bytes kept from earlier attempts
	existing bool        // the target's file was current already
}

// download finishes the file, or returns a small body for storeSmall.
func (f *fileTransfer) download(w *worker) (small []byte, err error) {
	f.part, err = f.reopenPart(f.job)
	if err != nil {
		return nil, err
	}
	r, err := f.request(w)
	if err != nil {
		return nil, err
	}
	defer r.close()
	f.header = r.Header
	switch {
	case r.StatusCode == http.StatusNotModified:
		return nil, f.keepExisting(f.target.file.version)
	case r.offset > 0:
		f.resumed = r.offset
		f.part.version.size = r.size
		f.version = f.part.version
	default:
		f.discardPart()
		f.version = versionOf(r)
		small, err = f.begin(r)
		if small != nil || err != nil {
			return small, err
		}
	}

	if err := f.copyRest(r); err != nil {
		return nil, err
	}
	return nil, f.publish()
}

// copyRest appends what is left of r to the partial file.
func (f *fileTransfer) copyRest(r *reply) error {
	size := maxCopyBuffer
	for size > minCopyBuffer && size*f.opts.Concurrency > allCopyBuffers {
		size /= 2
	}
	buffer := pool.Get(size)[:size]
	defer pool.Put(buffer)
	for {
		// Writes that end on a multiple of the size fill whole pages of the cache.
		room := size - int(f.part.length%int64(size))
		n, readErr := r.Read(buffer[:room])
		if _, err := f.part.Write(buffer[:n]); err != nil {
			return err
		}
		if isEnd(readErr) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

// request asks for as little as will make the file current.
func (f *fileTransfer) request(w *worker) (*reply, error) {
	t := f.target
	switch {
	case f.part != nil:
		from, err := f.part.resumePoint()
		if err != nil {
			return nil, err
		}
		return w.getRest(f.job, from)
	case t.relation == own && !t.cutShort && f.job.SHA256 == "":
		return w.getIfChanged(f.job, t.file.version)
	}
	return w.getWhole(f.job)
}

// begin returns the whole body if it is small. For any other it creates the
// partial file, with whatever it has read to find out.
func (f *fileTransfer) begin(r *reply) (small []byte, err error) {
	if r.size > smallFile {
		f.part, err = f.createPart(f.job, resumableVersion(r))
		return nil, err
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
	f.part, err = f.createPart(f.job, resumableVersion(r))
	if err != nil {
		return nil, err
	}
	if _, err := f.part.Write(start); err != nil {
		return nil, err
	}
	return nil, readErr
}

// storeSmall writes a whole body, and returns it to the pool.
func (f *fileTransfer) storeSmall(body []byte) error {
	defer pool.Put(body)
	p, done, err := f.createScratch(f.job)
	defer done()
	if err != nil {
		return err
	}
	if _, err := p.Write(body); err != nil {
		p.discard()
		return err
	}
	f.part = p
	return f.publish()
}

// keepExisting ends the transfer with the target's file, which is the version v.
func (f *fileTransfer) keepExisting(v version) error {
	f.existing, f.version, f.resumed = true, v, 0
	return f.adopt(f.job, f.target, v)
}

// conclude ends the attempt, which failed unless err is nil.
func (f *fileTransfer) conclude(err error) (Result, error) {
	f.unclaimAlternative(f.target.name, f.job)
	if err == nil {
		return Result{Name: f.target.name, Size: f.version.size, Existing: f.existing, Resumed: f.resumed, Header: f.header}, nil
	}
	suspect := errors.Is(err, ErrChecksum) || errors.Is(err, ErrTooLarge) || errors.Is(err, errOverlong)
	if f.part != nil && (suspect || !f.part.keep()) {
		f.discardPart()
	}
	if f.resumed > 0 && errors.Is(err, ErrChecksum) {
		err = transientError{err} // the fault may lie in the old bytes, which are gone now
	}
	return Result{}, err
}

func (f *fileTransfer) discardPart() {
	if f.part != nil {
		f.part.discard()
		f.part = nil
	}
}
