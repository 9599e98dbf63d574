package fetch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// unnamedFiles writes small files with O_TMPFILE. Such a file has no name until
// it is complete, so it locks and changes its folder once instead of three
// times, which halves the cost, and a kill leaves nothing behind.
type unnamedFiles struct {
	root     *os.Root
	top      *os.File
	unusable atomic.Bool
}

func openUnnamedFiles(root *os.Root) *unnamedFiles {
	u := &unnamedFiles{root: root}
	var err error
	u.top, err = root.Open(".")
	u.unusable.Store(err != nil)
	return u
}

func (u *unnamedFiles) close() { u.top.Close() }

// write creates the file called name, which must not exist, and calls note with
// its modification time just before it appears. If anything fails it leaves no
// file and returns false; the portable way then succeeds or explains why not.
func (u *unnamedFiles) write(name string, data []byte, sync bool, note func(modified int64) error) bool {
	if u.unusable.Load() {
		return false
	}
	// The root resolves the folder, and the rest of the name is one segment,
	// so these calls cannot leave the root either.
	dir := u.top
	parent, base := filepath.Split(name)
	if parent != "" {
		var err error
		if dir, err = u.root.OpenFile(parent, os.O_RDONLY|unix.O_DIRECTORY, 0); err != nil {
			return false
		}
		defer dir.Close()
	}
	dirFD := int(dir.Fd())
	fd, err := unix.Openat(dirFD, ".", unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
	if err != nil {
		u.unusable.Store(errors.Is(err, errors.ErrUnsupported))
		return false
	}
	defer unix.Close(fd)

	if n, err := unix.Write(fd, data); err != nil || n != len(data) || sync && unix.Fsync(fd) != nil {
		return false
	}
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || note(stat.Mtim.Nano()) != nil {
		return false
	}
	err = unix.Linkat(fd, "", dirFD, base, unix.AT_EMPTY_PATH)
	if errors.Is(err, unix.ENOENT) { // that form needs a privilege before Linux 6.10
		err = unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd), dirFD, base, unix.AT_SYMLINK_FOLLOW)
	}
	return err == nil
}
