package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const stateDir = reservedPrefix + "fetch"

// A folder is the output folder of a run. It decides which name each file gets.
type folder struct {
	root    *os.Root
	lock    *flock.Flock
	journal *journal

	mu     sync.Mutex
	claims map[string]fileKey // names promised to unfinished jobs
}

func openFolder(dir string) (*folder, error) {
	d := &folder{claims: map[string]fileKey{}}
	if err := d.open(filepath.Clean(dir)); err != nil {
		d.close()
		return nil, fmt.Errorf("output folder %s: %w", dir, err)
	}
	return d, nil
}

func (d *folder) open(dir string) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if d.root, err = os.OpenRoot(dir); err != nil {
		return err
	}
	if err := d.root.MkdirAll(stateDir, 0o777); err != nil {
		return err
	}
	if err := d.acquireLock(); err != nil {
		return err
	}
	f, err := d.root.OpenFile(filepath.Join(stateDir, "journal"), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if d.journal, err = loadJournal(f); err != nil {
		f.Close()
		return err
	}
	return nil
}

// acquireLock keeps other runs out. The system drops the lock if we are killed.
func (d *folder) acquireLock() error {
	// The file is created through the root, since flock would follow a link out.
	name := filepath.Join(stateDir, "lock")
	f, err := d.root.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	f.Close()
	d.lock = flock.New(filepath.Join(d.root.Name(), name), flock.SetFlag(os.O_RDWR))
	switch locked, err := d.lock.TryLock(); {
	case errors.Is(err, errors.ErrUnsupported):
		return nil
	case err == nil && !locked:
		return ErrFolderBusy
	default:
		return err
	}
}

func (d *folder) close() {
	if d.journal != nil {
		d.journal.file.Close()
	}
	if d.lock != nil {
		d.lock.Close()
	}
	if d.root != nil {
		d.root.Close()
	}
}

// claim promises name to key, unless another key has it.
func (d *folder) claim(name string, key fileKey) bool {
	name = foldName(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	if holder, taken := d.claims[name]; taken {
		return holder == key
	}
	d.claims[name] = key
	return true
}

func (d *folder) unclaim(name string, key fileKey) {
	name = foldName(name)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.claims[name] == key {
		delete(d.claims, name)
	}
}

// A target is the name that a job's file has or will have.
type target struct {
	name string
	own  bool  // the job's URL has already written the file, and it is intact
	size int64 // if own
}

// findTarget returns the file that j wrote earlier, or else claims the first of
// its possible names that is free. The caller unclaims it.
func (d *folder) findTarget(j *job) (target, error) {
	// The first choice may have come free since j had to take its second.
	if j.Name == "" {
		if t, ok := d.ownFile(j.key, j.key.alternative(j.name, 1)); ok {
			return t, nil
		}
	}
	for n := 0; ; n++ {
		name := j.key.alternative(j.name, n)
		if t, ok := d.ownFile(j.key, name); ok {
			return t, nil
		}
		if d.claim(name, j.key) {
			// Looking a name up contends with the workers that are adding theirs.
			// In the rare case that a stranger has it, publish will find out.
			if j.Name == "" && n == 0 && !d.journal.mentions(name) {
				return target{name: name}, nil
			}
			_, err := d.root.Lstat(name)
			if errors.Is(err, fs.ErrNotExist) {
				return target{name: name}, nil
			}
			d.unclaim(name, j.key)
			if err != nil {
				return target{}, err
			}
		}
		if j.Name != "" {
			return target{}, fmt.Errorf("%s: %w", name, ErrNameTaken)
		}
	}
}

// ownFile reports whether key wrote the file called name and nobody has changed
// it since. It reads the file only if the time differs, as in a copied folder.
func (d *folder) ownFile(key fileKey, name string) (target, bool) {
	rec, ok := d.journal.finished(key, name)
	if !ok {
		return target{}, false
	}
	info, err := d.root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() != rec.size {
		return target{}, false
	}
	if info.ModTime().UnixNano() != rec.modified {
		var sums checksums
		if sums.addFile(d.root, name) != nil || sums.crc != rec.sum {
			return target{}, false
		}
	}
	return target{name: name, own: true, size: rec.size}, true
}

// publish gives the finished file part the name of t. It fails with
// [fs.ErrExist] rather than replace a file that is not t's own.
func (d *folder) publish(part string, t target) error {
	if t.own {
		return d.root.Rename(part, t.name)
	}
	// Unlike a plain rename, a link cannot replace anything.
	err := d.root.Link(part, t.name)
	if err == nil {
		return d.root.Remove(part)
	}
	if _, statErr := d.root.Lstat(t.name); !errors.Is(statErr, fs.ErrNotExist) {
		return fs.ErrExist
	}
	return d.root.Rename(part, t.name) // this file system has no links
}
