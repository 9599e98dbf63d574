// Package compressed reads and writes files that their names say are compressed: .gz and .zst.
package compressed

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow is that of "zstd --long=31", with which large dumps are often packed.
const maxWindow = 2 << 30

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
		if err != nil {
			return nil, headerError(name, "gzip", err)
		}
		return content, nil
	case ".zst":
		buffered := bufio.NewReader(r)
		_, err := buffered.Peek(1)
		if err != nil {
			return nil, headerError(name, "zstd", err)
		}
		content, err := zstd.NewReader(buffered, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, headerError(name, "zstd", err)
		}
		return content.IOReadCloser(), nil
	}
	return io.NopCloser(r), nil
}

func headerError(name, format string, err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // even empty content has a header
	}
	return fmt.Errorf("reading %s as %s: %w", name, format, err)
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
