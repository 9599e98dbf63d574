// Package cachedir keeps files that the command hands to go, in folders within go's build
// cache. That exists and is writable wherever go works.
//
// Such files must outlast the process, which becomes the go command. A steady path also
// lets go find what it compiled from them in its cache again.
package cachedir

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// keepUnused is as long as go keeps the entries of its own cache.
const keepUnused = 5 * 24 * time.Hour

// Store returns a folder in goCache that holds the files, and is named for their content.
// The keys are paths with slashes.
func Store(goCache string, files map[string][]byte, perm fs.FileMode) (string, error) {
	h := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(h, "%q %d\n", name, len(files[name]))
		h.Write(files[name])
	}
	root := filepath.Join(goCache, "brisk")
	dir := filepath.Join(root, fmt.Sprintf("%x", h.Sum(nil)[:12]))
	for name, text := range files {
		if err := ensureFile(filepath.Join(dir, filepath.FromSlash(name)), text, perm); err != nil {
			return "", err
		}
	}
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // if the folder is another user's, it is merely removed sooner
	removeUnused(root)
	return dir, nil
}

// ensureFile writes a file unless it is there. Another process may be doing the same, or
// reading it, so it appears whole or not at all.
func ensureFile(path string, text []byte, perm fs.FileMode) error {
	info, err := os.Stat(path)
	if err == nil && info.Size() == int64(len(text)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), "."+rand.Text()) // go ignores a name with a dot in front
	if err := os.WriteFile(temp, text, perm); err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	return os.Rename(temp, path)
}

// removeUnused ignores errors, since the build does not depend on it.
func removeUnused(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > keepUnused {
			_ = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
}
