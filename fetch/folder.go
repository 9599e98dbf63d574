package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/gofrs/flock"
)

const (
	stateDir = reservedPrefix + "fetch"

	// scratchNames is how many small files can be written at once inside stateDir.
	// Adding and removing a name costs far less there than among thousands of
	// finished files, and least if the name has been used before.
	scratchNames = 64
)

// A folder is the output folder of a run, locked against other runs.
type folder struct {
	root    *os.Root
	state   *os.Root // of stateDir
	opts    *Options
	lock    *flock.Flock
	journal *journal
	scratch chan string // the scratch names that are free

	mu     sync.Mutex
	claims map[nameHash]claim
}

func openFolder(dir string, opts *Options) (*folder, error) {
	d := &folder{opts: opts, claims: map[nameHash]claim{}, scratch: make(chan string, scratchNames)}
	if err := d.open(filepath.Clean(dir)); err != nil {
		d.close()
		return nil, fmt.Errorf("output folder %s: %w", dir, err)
	}
	return d, nil
}

func (d *folder) open(dir string) error {
	existing := nearestExisting(dir)
	err := os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	d.root, err = os.OpenRoot(dir)
	if err != nil {
		return err
	}
	if err := d.root.MkdirAll(stateDir, 0o777); err != nil {
		return err
	}
	if err := d.acquireLock(); err != nil {
		return err
	}
	d.state, err = d.root.OpenRoot(stateDir)
	if err != nil {
		return err
	}
	for i := range scratchNames {
		d.scratch <- filepath.Join(stateDir, strconv.Itoa(i))
	}
	d.journal, err = openJournal(d.state)
	if err != nil || !d.opts.Sync {
		return err
	}
	if err := syncFolders(d.root.Open, stateDir, "."); err != nil {
		return err
	}
	return syncFolders(os.Open, dir, existing)
}

// nearestExisting returns dir, or the first folder above it that exists.
func nearestExisting(dir string) string {
	for {
		_, err := os.Stat(dir)
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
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
	locked, err := d.lock.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil
	case err == nil && !locked:
		return ErrFolderBusy
	}
	return err
}

func (d *folder) close() {
	if d.journal != nil {
		d.journal.file.Close()
	}
	if d.lock != nil {
		d.lock.Close()
	}
	if d.state != nil {
		d.state.Close()
	}
	if d.root != nil {
		d.root.Close()
	}
}

// nearestRoot returns the shortest way to a file. A root opens each folder on the
// way anew for every call.
func (d *folder) nearestRoot(name string) (root *os.Root, relative string) {
	if base, ok := strings.CutPrefix(name, stateDir+string(filepath.Separator)); ok {
		return d.state, base
	}
	return d.root, name
}

// create makes an empty file, and any folders that it lies in. A leftover of that
// name is removed, never truncated: it may be a link to a finished file.
func (d *folder) create(name string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL | nonBlocking
	root, name := d.nearestRoot(name)
	f, err := root.OpenFile(name, flags, 0o666)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = root.MkdirAll(filepath.Dir(name), 0o777)
	case errors.Is(err, fs.ErrExist):
		err = root.Remove(name)
	default:
		return f, err
	}
	if err != nil {
		return nil, err
	}
	return root.OpenFile(name, flags, 0o666)
}

// renameNew renames a file, and fails with [fs.ErrExist] rather than replace one.
func (d *folder) renameNew(from, to string) error {
	// Unlike a plain rename, a link cannot replace anything.
	if err := d.root.Link(from, to); err == nil {
		root, from := d.nearestRoot(from)
		return root.Remove(from)
	}
	_, err := d.root.Lstat(to)
	switch {
	case err == nil:
		return fs.ErrExist
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return d.root.Rename(from, to) // this file system has no links
}

// finishRename removes the old name of a file whose renameNew was cut short by a kill.
func (d *folder) finishRename(from, to string) {
	old, err := d.root.Lstat(from)
	if err != nil {
		return
	}
	if named, err := d.root.Lstat(to); err == nil && os.SameFile(old, named) {
		_ = d.root.Remove(from) // the file is whole either way
	}
}

// syncName makes sure that a file's name outlasts a power cut.
func (d *folder) syncName(name string) error {
	return syncFolders(d.root.Open, filepath.Dir(name), ".")
}

// syncFolders flushes dir to the disk, and each folder above it as far as top.
func syncFolders(open func(name string) (*os.File, error), dir, top string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no way to flush a folder that was opened for reading
	}
	for {
		f, err := open(dir)
		if err != nil {
			return err
		}
		err = f.Sync()
		f.Close()
		unsupported := errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) // as on some network shares
		if err != nil && !unsupported {
			return err
		}
		if dir == top {
			return nil
		}
		dir = filepath.Dir(dir)
	}
}
