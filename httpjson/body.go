package httpjson

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/vector"
)

var (
	errGzip    = errors.New("the body is not valid gzip")
	errNotUTF8 = errors.New("the body is not UTF-8 text")
)

// gzipMagic starts every gzip file (RFC 1952), and no JSON text.
const gzipMagic = "\x1f\x8b"

// A body is the content of a request or a response, not yet read.
type body struct {
	reader io.Reader
	length int64       // as declared; zero or less if unknown
	header http.Header // nil where a framework hides it
}

// read passes the inflated content to use, which must not retain it.
func (b body) read(limit int64, use func(content []byte) error) error {
	gzipped, err := isGzipped(b.header)
	switch {
	case err != nil:
		return err
	case limit >= 0 && b.length > limit:
		return tooLarge(limit)
	case b.reader == nil:
		return use(nil)
	}
	content, err := buf.ReadAll(b.reader, b.length, limit)
	defer content.Release()
	// Middleware that inflates, as echo's does, may keep the header and only drop
	// the length.
	if b.header == nil || gzipped && b.length < 0 {
		gzipped = bytes.HasPrefix(content.Bytes(), []byte(gzipMagic))
	}
	switch {
	case err == buf.ErrTooLarge: //nolint:errorlint // a wrapped one is about some other limit
		return tooLarge(limit)
	case err != nil:
		return err
	case gzipped && content.Len() > 0:
		return inflate(content.Bytes(), limit, use)
	}
	return use(content.Bytes())
}

// tooLarge returns an error that both net/http's users and buf's will recognize.
func tooLarge(limit int64) error {
	return fmt.Errorf("%w (%w of %d bytes)", &http.MaxBytesError{Limit: limit}, buf.ErrTooLarge, limit)
}

// An inflater is worth recycling for its 40 KB of window and tables.
type inflater struct {
	compressed bytes.Reader
	gzip       gzip.Reader
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// inflate works on a body that has all arrived, so a slow client holds no
// inflater, and the size in the gzip trailer can serve as a hint.
func inflate(compressed []byte, limit int64, use func([]byte) error) error {
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	in.compressed.Reset(compressed)
	defer in.compressed.Reset(nil)
	if err := in.gzip.Reset(&in.compressed); err != nil {
		return fmt.Errorf("%w: %w", errGzip, err)
	}
	claimed := binary.LittleEndian.Uint32(compressed[len(compressed)-4:]) // the header alone is longer
	content, err := buf.ReadAll(&in.gzip, int64(claimed), limit)
	defer content.Release()
	switch {
	case errors.Is(err, buf.ErrTooLarge):
		return tooLarge(limit)
	case err != nil:
		return fmt.Errorf("%w: %w", errGzip, err)
	}
	return use(content.Bytes())
}

// text returns content without its byte-order mark. It refuses other encodings
// than UTF-8, whose letters a decoder would silently replace with U+FFFD.
func text(content []byte) ([]byte, error) {
	if !vector.ValidUTF8(content) {
		return nil, errNotUTF8
	}
	return bytes.TrimPrefix(content, []byte("\uFEFF")), nil
}

// unmarshal decodes data, which is about to be reused.
func (cfg config) unmarshal(data []byte, v any) error {
	if cfg.codec.AliasesInput() {
		data = bytes.Clone(data)
	}
	return cfg.codec.Unmarshal(data, v)
}
