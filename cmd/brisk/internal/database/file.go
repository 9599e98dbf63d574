package database

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile gives a name to what write writes, once that is whole and on the disk.
// A file that is replaced passes on its permissions. A device or a pipe is written
// directly.
func replaceFile(name string, write func(io.Writer) error) error {
	permissions := fs.FileMode(0o666)
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	default:
		permissions = old.Mode().Perm()
		name, err = filepath.EvalSymlinks(name)
		if err != nil {
			return err
		}
	}

	partial := filepath.Join(filepath.Dir(name), ".brisk-"+rand.Text())
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return fmt.Errorf("creating %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(partial)
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial, name); err != nil {
		return err
	}
	// The name too must be on the disk before a "delete ... returning" is committed.
	folder, err := os.Open(filepath.Dir(name))
	if err == nil {
		_ = folder.Sync() // Windows and some network shares cannot
		folder.Close()
	}
	return nil
}
