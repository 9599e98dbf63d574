package pgjson

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/internal/pool"
)

// A layout is a way to arrange rows.
type layout uint8

const (
	layoutArray layout = iota
	layoutLines
	layoutRow
)

// chunkSize is the amount of output that is gathered before it is written. A
// result that is smaller is written whole, or not at all.
const chunkSize = 64 << 10

// bufferSize leaves room for the row that fills a chunk.
const bufferSize = chunkSize + chunkSize/8

// A rowSource is the part of pgx.Rows that an encoder reads.
type rowSource interface {
	Next() bool
	RawValues() [][]byte
	Err() error
}

// A sink takes the output in chunks, each valid only during the call.
type sink interface {
	put(chunk []byte, last bool) error
}

// An encoder turns the rows of one result into JSON objects.
type encoder struct {
	converter
	columns []column
	keys    []byte // backs the columns' keys
}

type column struct {
	field
	name   string
	oid    uint32
	binary bool
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func (e *encoder) release() {
	clear(e.columns)
	e.columns, e.keys, e.converter = e.columns[:0], e.keys[:0], converter{scratch: e.scratch[:0]}
	if cap(e.scratch) > chunkSize {
		e.scratch = nil
	}
	encoders.Put(e)
}

// setColumns prepares for the fields of a result, all but their types.
func (e *encoder) setColumns(fields []pgconn.FieldDescription) error {
	for i := range fields {
		f, start := &fields[i], len(e.keys)
		e.keys = appendKey(e.keys, i, f.Name)
		key := e.keys[start:]
		if !utf8.ValidString(f.Name) || !e.readable(key) {
			return &ColumnError{Column: f.Name, Err: errNotUTF8}
		}
		e.columns = append(e.columns, column{field{key: key}, f.Name, f.DataTypeOID, f.Format == pgx.BinaryFormatCode})
	}
	return nil
}

// lacksZone returns a column that cannot be converted until e has a zone, or nil.
func (e *encoder) lacksZone() *column {
	if e.zone != nil {
		return nil
	}
	for i, c := range e.columns {
		if c.binary && c.typ.zoned() {
			return &e.columns[i]
		}
	}
	return nil
}

// readable reports whether some output, which is valid UTF-8, means in UTF-8
// what the server meant by it.
func (s *settings) readable(out []byte) bool {
	return s.utf8 || !slices.ContainsFunc(out, func(c byte) bool { return c >= utf8.RuneSelf })
}

// appendRows converts the current row of src and all after it. It gives full
// chunks to out, and returns the rest, even with an error. It may give dst to the
// pool, and return another in its place.
func (e *encoder) appendRows(ctx context.Context, dst []byte, src rowSource, l layout, out sink) ([]byte, error) {
	for {
		values := src.RawValues()
		dst = pool.Grow(dst, likelySize(values))
		row, err := e.appendRow(dst, values)
		if err != nil {
			return dst, err
		}
		dst = row
		if l == layoutLines {
			dst = append(dst, '\n')
		}
		if !src.Next() {
			return dst, src.Err()
		}
		switch l {
		case layoutRow:
			return dst, pgx.ErrTooManyRows
		case layoutArray:
			dst = append(dst, ',')
		}
		if len(dst) >= chunkSize {
			if err := ctx.Err(); err != nil {
				return dst, err
			}
			if err := out.put(dst, false); err != nil {
				return dst, err
			}
			dst = dst[:0]
		}
	}
}

// likelySize guesses the room that a row needs, so that a huge one does not take
// fresh memory each time.
func likelySize(values [][]byte) (size int) {
	for _, value := range values {
		size += len(value)
	}
	return size + size/8
}

func (e *encoder) appendRow(dst []byte, values [][]byte) (_ []byte, err error) {
	if len(values) != len(e.columns) {
		return nil, fmt.Errorf("pgjson: a row has %d values for %d columns", len(values), len(e.columns))
	}
	dst = append(dst, '{')
	for i, value := range values {
		c := &e.columns[i]
		dst = append(dst, c.key...)
		start := len(dst)
		if c.binary {
			dst, err = e.appendBinary(dst, c.typ, value)
		} else {
			dst, err = e.appendText(dst, c.typ, value)
		}
		if err == nil && !e.utf8 && !e.readable(dst[start:]) {
			err = errNotUTF8
		}
		if err != nil {
			return nil, &ColumnError{Column: c.name, Err: err}
		}
	}
	return append(dst, '}'), nil
}
