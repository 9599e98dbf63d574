package fetch

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// This file holds the life of a partial file: created or reopened, written, and
// then finished, kept for later, or discarded.

func (f *fileTransfer) partName() string { return f.job.key.partName(f.job.name) }

// createPart starts an empty partial file for v.
func (f *fileTransfer) createPart(v version) (err error) {
	name := f.partName()
	if dir := filepath.Dir(name); dir != "." {
		if err := f.root.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	// A leftover is never truncated: it may be a link to a finished file.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f.part, err = f.root.OpenFile(name, flags, 0o666)
	if errors.Is(err, fs.ErrExist) && f.root.Remove(name) == nil {
		f.part, err = f.root.OpenFile(name, flags, 0o666)
	}
	if err != nil {
		return err
	}
	// Only while the file is empty is it safe to change what it is part of.
	f.version = v
	return f.journal.add(partRecord(f.job.key, v))
}

// reopenPart takes up the partial file of an earlier attempt if it can be
// resumed, and removes it if not.
func (f *fileTransfer) reopenPart() error {
	rec, ok := f.journal.partial(f.job.key)
	if !ok {
		return nil
	}
	info, err := f.root.Lstat(f.partName())
	if err != nil {
		return nil // there is none, or creating one will say what is wrong
	}
	v, offset := rec.version(), info.Size()
	if offset == v.size {
		offset-- // complete, but the server has yet to prove it current
	}
	if v.validator == "" || !info.Mode().IsRegular() || offset <= 0 || v.size >= 0 && offset > v.size {
		return f.root.Remove(f.partName())
	}
	part, err := f.root.OpenFile(f.partName(), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if last := f.job.retry; last != nil && last.kept == offset {
		f.sums = last.sums // reading the file again for every cut would be quadratic
		_, err = part.Seek(offset, io.SeekStart)
	} else {
		_, err = io.CopyN(&f.sums, part, offset)
	}
	if err != nil {
		part.Close()
		return err
	}
	f.part, f.version, f.offset, f.written = part, v, offset, offset
	return nil
}

// Write appends to the partial file.
func (f *fileTransfer) Write(p []byte) (int, error) {
	n, err := f.part.Write(p)
	f.sums.add(p[:n])
	f.written += int64(n)
	return n, err
}

// finishPart checks the partial file and gives it its name.
func (f *fileTransfer) finishPart() error {
	if err := f.sums.verify(&f.job.Request); err != nil {
		return err
	}
	if f.opts.Sync {
		if err := f.part.Sync(); err != nil {
			f.discardPart()
			return err
		}
	}
	// Some file systems report write errors, and settle the time, only on close.
	if err := f.part.Close(); err != nil {
		f.discardPart()
		return err
	}
	info, err := f.root.Lstat(f.partName())
	if err != nil {
		return err
	}
	if err := f.namePart(info.ModTime().UnixNano()); err != nil {
		f.discardPart()
		return err
	}
	return nil
}

// namePart publishes the partial file, under another name if the target turns
// out to be somebody else's.
func (f *fileTransfer) namePart(modified int64) error {
	for {
		if f.target.own { // it may have been edited during the download
			_, f.target.own = f.ownFile(f.job.key, f.target.name)
		}
		if err := f.noteFinished(modified); err != nil {
			return err
		}
		err := f.publish(f.partName(), f.target)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := f.journal.retract(f.job.key, f.target.name); err != nil {
			return err
		}
		f.unclaimTarget()
		if f.target, err = f.findTarget(f.job); err != nil {
			return err
		}
	}
}

// keepPart keeps the partial file after a failure, if it is worth resuming.
func (f *fileTransfer) keepPart(cause error) {
	if f.part == nil {
		return
	}
	suspect := errors.Is(cause, ErrChecksum) || errors.Is(cause, ErrTooLarge) || errors.Is(cause, errOverlong)
	if suspect || f.version.validator == "" || f.written == 0 || f.part.Close() != nil {
		f.discardPart()
		return
	}
	state := f.job.retryState(f.opts)
	state.kept, state.sums = f.written, f.sums
	state.reach(f.written)
}

// discardPart removes the partial file, if one is open.
func (f *fileTransfer) discardPart() {
	if f.part == nil {
		return
	}
	f.part.Close()
	_ = f.root.Remove(f.partName()) // createPart tries again, and reports a failure
	f.part, f.written, f.sums = nil, 0, newChecksums(&f.job.Request)
	if f.job.retry != nil {
		f.job.retry.kept = 0
	}
}
