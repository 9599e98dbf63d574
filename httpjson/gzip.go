package httpjson

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/briskgo/brisk/buf"
)

var (
	errGzip      = errors.New("the body is not valid gzip")
	errInflation = errors.New("the body inflates too far for its size")
)

// gzipMagic starts every gzip file (RFC 1952), and no JSON text.
const gzipMagic = "\x1f\x8b"

// freeInflation is the size that any compressed body may inflate to.
const freeInflation = 256 << 10

// inflatedLimit returns the most bytes that so many compressed ones may become,
// or a negative number for any.
func (cfg *config) inflatedLimit(compressed int) int64 {
	if cfg.limit < 0 || cfg.maxInflation < 0 || int64(compressed) > cfg.limit/cfg.maxInflation {
		return cfg.limit
	}
	return min(cfg.limit, max(freeInflation, int64(compressed)*cfg.maxInflation))
}

// inflatedTooFar returns the error for a body that passed its inflatedLimit.
func (cfg *config) inflatedTooFar(limit int64) error {
	if limit == cfg.limit {
		return tooLarge(limit)
	}
	return fmt.Errorf("%w: %w", errInflation, tooLarge(limit))
}

// An inflater is worth recycling for its 40 KB of window and tables.
type inflater struct {
	compressed bytes.Reader
	gzip       gzip.Reader
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// inflate passes the content of a gzip body to use, which must not retain it.
//
// It works on a body that has all arrived, so a slow client holds no inflater, and
// the size in the gzip trailer can serve as a hint.
func (cfg *config) inflate(compressed []byte, use func(content []byte) error) error {
	in := inflaters.Get().(*inflater)
	defer inflaters.Put(in)
	in.compressed.Reset(compressed)
	defer in.compressed.Reset(nil)
	if err := in.gzip.Reset(&in.compressed); err != nil {
		return fmt.Errorf("%w: %w", errGzip, err)
	}
	claimed := binary.LittleEndian.Uint32(compressed[len(compressed)-4:]) // the header alone is longer
	limit := cfg.inflatedLimit(len(compressed))
	content, err := buf.ReadAll(&in.gzip, int64(claimed), limit)
	defer content.Release()
	switch {
	case errors.Is(err, buf.ErrTooLarge):
		return cfg.inflatedTooFar(limit)
	case err != nil:
		return fmt.Errorf("%w: %w", errGzip, err)
	}
	return use(content.Bytes())
}
