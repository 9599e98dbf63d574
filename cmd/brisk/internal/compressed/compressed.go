// Package compressed reads and writes files that their names say are compressed: .gz and .zst.
package compressed

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Open opens a file, and reads it as [NewReader] does.
func Open(name string) (io.ReadCloser, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	content, err := NewReader(name, file)
	if err != nil {
		file.Close()
		return nil, err
	}
	return openFile{content, file}, nil
}

// NewReader returns the content of r, which holds the file with the given name.
// If that ends in neither .gz nor .zst, the content is r as it is. Closing the
// result does not close r.
func NewReader(name string, r io.Reader) (io.ReadCloser, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz":
		content, err := gzip.NewReader(r)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF // even empty content has a header
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s as gzip: %w", name, err)
		}
		return content, nil
	case ".zst":
		content, err := zstd.NewReader(r)
		if err != nil {
			return nil, fmt.Errorf("reading %s as zstd: %w", name, err)
		}
		return content.IOReadCloser(), nil
	}
	return io.NopCloser(r), nil
}

// NewWriter returns a writer of the content of the file with the given name, which
// goes to w. Closing it completes the file, and does not close w.
func NewWriter(name string, w io.Writer) (io.WriteCloser, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".gz":
		return gzip.NewWriter(w), nil
	case ".zst":
		return zstd.NewWriter(w)
	}
	return plainWriter{w}, nil
}

type plainWriter struct{ io.Writer }

func (plainWriter) Close() error { return nil }

type openFile struct {
	io.ReadCloser
	file *os.File
}

func (f openFile) Close() error {
	return errors.Join(f.ReadCloser.Close(), f.file.Close())
}
