package fetch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A nativeFolder uses what only Linux offers to change a folder less often, which
// is most of the cost of a small file. Its methods either succeed or change
// nothing and return false; the portable way then succeeds or explains why not.
type nativeFolder struct {
	root      *os.Root
	top       *os.File // nil if the folder may be written but not read
	noTmpfile atomic.Bool
}

func openNative(root *os.Root) *nativeFolder {
	top, _ := root.Open(".")
	return &nativeFolder{root: root, top: top}
}

func (n *nativeFolder) close() { n.top.Close() }

// inParent calls f with the folder that holds name. The root resolves that, and
// base is a single segment, so f cannot leave the root either.
func (n *nativeFolder) inParent(name string, f func(dir int, base string) bool) bool {
	parent, base := filepath.Split(name)
	if parent == "" {
		return n.top != nil && f(int(n.top.Fd()), base)
	}
	dir, err := n.root.OpenFile(parent, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return false
	}
	defer dir.Close()
	return f(int(dir.Fd()), base)
}

// renameNew gives part, which lies beside it, a name that must not exist.
func (n *nativeFolder) renameNew(part, name string) bool {
	return n.inParent(name, func(dir int, base string) bool {
		return unix.Renameat2(dir, filepath.Base(part), dir, base, unix.RENAME_NOREPLACE) == nil
	})
}

// writeNew creates a file whose name must not exist, and calls note with its
// modification time just before it appears. Until then the file has no name at
// all, so a kill leaves nothing behind.
func (n *nativeFolder) writeNew(name string, data []byte, sync bool, note func(modified int64) error) bool {
	return !n.noTmpfile.Load() && n.inParent(name, func(dir int, base string) bool {
		fd, err := unix.Openat(dir, ".", unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o666)
		if err != nil {
			n.noTmpfile.Store(errors.Is(err, errors.ErrUnsupported))
			return false
		}
		defer unix.Close(fd)

		if written, err := unix.Write(fd, data); err != nil || written != len(data) || sync && unix.Fsync(fd) != nil {
			return false
		}
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) != nil || note(stat.Mtim.Nano()) != nil {
			return false
		}
		err = unix.Linkat(fd, "", dir, base, unix.AT_EMPTY_PATH)
		if errors.Is(err, unix.ENOENT) { // that form needs a privilege before Linux 6.10
			err = unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd), dir, base, unix.AT_SYMLINK_FOLLOW)
		}
		return err == nil
	})
}
