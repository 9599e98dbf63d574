package fetch

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/briskgo/brisk/internal/pool"
)

// This file turns a complete partial file into a finished one.

// publish checks the partial file and gives it its name, unless the target has
// the same bytes already. Either way the partial file is gone afterwards.
func (f *fileTransfer) publish() error {
	err := f.namePart()
	if err != nil || f.existing {
		f.discardPart()
	}
	return err
}

func (f *fileTransfer) namePart() error {
	p := f.part
	f.version.size = p.length
	if err := p.sums.verify(&f.job.Request); err != nil {
		return err
	}
	if f.target.relation != unrelated && f.equalsTarget() {
		return f.keepExisting(f.version)
	}
	// Without a flush, a power cut could take the old file and the new one.
	replaces := f.target.relation != unrelated
	modified, err := p.complete(f.opts.Sync || replaces)
	if err != nil {
		return err
	}
	for {
		err := f.moveToTarget(modified)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		f.unclaimAlternative(f.target.name, f.job)
		f.target, err = f.findTarget(f.job, own)
		if err != nil {
			return err
		}
	}
}

// equalsTarget reports whether the partial file has the bytes of the target's.
func (f *fileTransfer) equalsTarget() bool {
	old := f.target.file
	if f.target.cutShort || old.version.size != f.part.length || old.crc != f.part.sums.crc {
		return false
	}
	// A CRC is not proof enough to throw a download away.
	return startsWith(f.root, f.part.name, f.target.name)
}

// moveToTarget gives the partial file the target's name. It fails with
// [fs.ErrExist] rather than replace a file that is not the job's to replace.
func (f *fileTransfer) moveToTarget(modified int64) error {
	j, name := f.job, f.target.name
	rename := f.renameNew
	if f.target.relation != unrelated {
		now := f.inspect(j, name) // it may have been edited during the download
		samePlace := now.relation == related && now.file.place == j.place
		mayReplace := now.relation == own || samePlace && f.mayReplaceRelated(j)
		if !mayReplace {
			return fs.ErrExist
		}
		if now.cutShort && !startsWith(f.root, f.part.name, name) {
			j.editedName = name
			return fs.ErrExist
		}
		rename = f.root.Rename
	}

	_, err := f.journal.add(record{
		kind:     finishedFile,
		key:      j.key,
		place:    j.place,
		name:     name,
		version:  f.version,
		crc:      f.part.sums.crc,
		modified: modified,
	})
	if err == nil && f.opts.Sync {
		err = f.journal.file.Sync()
	}
	if err != nil {
		return err
	}

	err = rename(f.part.name, name)
	if errors.Is(err, fs.ErrExist) {
		if err := f.journal.retract(j.key, name); err != nil {
			return err
		}
	}
	if err != nil || !f.opts.Sync {
		return err
	}
	return f.syncName(name)
}

// startsWith reports whether two files can be read, and the first starts with all
// the bytes of the second.
func startsWith(root *os.Root, name, prefixName string) bool {
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	prefix, err := root.Open(prefixName)
	if err != nil {
		return false
	}
	defer prefix.Close()

	buffer := pool.Get(2 * smallFile)[:2*smallFile]
	defer pool.Put(buffer)
	want, got := buffer[:smallFile], buffer[smallFile:]
	for {
		n, err := prefix.Read(want)
		if err != nil {
			return isEnd(err)
		}
		_, err = io.ReadFull(file, got[:n])
		if err != nil || !bytes.Equal(got[:n], want[:n]) {
			return false
		}
	}
}
