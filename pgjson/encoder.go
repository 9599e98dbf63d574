package pgjson

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// An encoder turns the rows of one result into JSON objects.
type encoder struct {
	converter
	columns []column
	keys    []byte // backs the columns' keys
	bare    bool   // a row is the value of its only column, with no object around it
}

type column struct {
	field
	oid    uint32
	binary bool
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func (e *encoder) release() {
	clear(e.columns)
	*e = encoder{converter: converter{scratch: e.scratch[:0]}, columns: e.columns[:0], keys: e.keys[:0]}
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
		e.columns = append(e.columns, column{field{name: f.Name, key: key}, f.DataTypeOID, f.Format == pgx.BinaryFormatCode})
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

func (e *encoder) appendRow(dst []byte, values [][]byte) (_ []byte, err error) {
	if len(values) != len(e.columns) {
		return nil, fmt.Errorf("pgjson: a row has %d values for %d columns", len(values), len(e.columns))
	}
	if !e.bare {
		dst = append(dst, '{')
	}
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
	if !e.bare {
		dst = append(dst, '}')
	}
	return dst, nil
}
