package pgjson

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

// A copyFormat is one of COPY's formats.
type copyFormat uint8

const (
	copyBinary copyFormat = iota
	copyText
)

// The bytes before the first row and after the last, by format. The binary header
// is a signature, 32 bits of flags, and the length of an extension.
var (
	copyHeader  = [2]string{copyBinary: "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"}
	copyTrailer = [2]string{copyBinary: "\xff\xff"}
)

const (
	// sendSize is how much is gathered for one write. pgx sends up to 64 KiB at once.
	sendSize = 60 << 10

	// A statement is full once it has this many bytes to keep, or jumps to remember.
	maxKept  = 4 << 20
	maxJumps = 32 << 10
)

// A copyStatement is one COPY FROM STDIN. pgx runs it on a goroutine of its own, and
// reads from a pipe. So users' readers and iterators stay on their caller's
// goroutine, where a panic can be recovered, and nothing uses them after the return.
type copyStatement struct {
	format copyFormat
	pipe   *io.PipeWriter
	done   chan struct{} // closed once tag and err are set
	tag    pgconn.CommandTag
	err    error

	data []byte // the rows that are kept, and then those not yet sent
	sent int    // how much of data has been

	// The server names a row, and users need its line.
	rows     int64
	lastLine int64
	jumps    []jump

	// It names none for a foreign key, which it checks after the last. To find that
	// row, they are kept: see findRow.
	keeping bool
	starts  []int // of each row in data
	mayDrop bool  // rather than be full
}

// A jump is a row, counted from 1, whose line does not follow that of the row before.
type jump struct{ row, line int64 }

func startCopy(ctx context.Context, conn *pgconn.PgConn, t *table, format copyFormat) *copyStatement {
	source, pipe := io.Pipe()
	s := &copyStatement{
		format: format, pipe: pipe, done: make(chan struct{}), data: []byte(copyHeader[format]),
		lastLine: -1, keeping: t.hasForeignKeys, mayDrop: !t.splittable,
	}
	go func() {
		defer close(s.done)
		defer source.Close() // which fails a write that nobody will read
		s.tag, s.err = conn.CopyFrom(ctx, source, t.copySQL(format))
	}()
	return s
}

// add sends a row, or gathers it for later. If it reports false, end has the error.
func (s *copyStatement) add(row []byte, line int64) bool {
	s.rows++
	if line != s.lastLine+1 {
		s.jumps = append(s.jumps, jump{s.rows, line})
	}
	s.lastLine = line
	if s.keeping {
		s.starts = append(s.starts, len(s.data))
	}
	s.data = append(s.data, row...)
	return len(s.data)-s.sent < sendSize || s.flush()
}

func (s *copyStatement) flush() bool {
	_, err := s.pipe.Write(s.data[s.sent:])
	if s.mayDrop && len(s.data) > maxKept {
		s.keeping, s.starts = false, nil
	}
	if !s.keeping {
		s.data = s.data[:0]
	}
	s.sent = len(s.data)
	return err == nil
}

// full reports whether s should end, so that memory stays constant.
func (s *copyStatement) full() bool {
	return len(s.jumps) >= maxJumps || s.keeping && len(s.data) >= maxKept
}

// end completes the statement, and returns the number of rows that it inserted.
func (s *copyStatement) end() (int64, error) {
	s.data = append(s.data, copyTrailer[s.format]...)
	s.flush()
	s.pipe.Close()
	<-s.done
	return s.tag.RowsAffected(), s.err
}

// abort makes the statement fail, unless it has ended, and returns its error. The
// server sees the remaining rows first, so that error may be about one of them.
func (s *copyStatement) abort() error {
	s.flush()
	s.pipe.CloseWithError(errors.New("the client gave up"))
	<-s.done
	return s.err
}

// lineOf returns the line of a row, or 0 if there is no such row. Both count from 1.
func (s *copyStatement) lineOf(row int64) int64 {
	if row < 1 || row > s.rows {
		return 0
	}
	i, exact := slices.BinarySearchFunc(s.jumps, row, func(j jump, row int64) int { return cmp.Compare(j.row, row) })
	if !exact {
		i--
	}
	return s.jumps[i].line + row - s.jumps[i].row
}

// excerpt returns COPY's input for some kept rows of a statement that has ended.
// They count from 0, and end is not included.
func (s *copyStatement) excerpt(start, end int) io.Reader {
	stop := len(s.data) - len(copyTrailer[s.format])
	if end < len(s.starts) {
		stop = s.starts[end]
	}
	header, trailer := []byte(copyHeader[s.format]), []byte(copyTrailer[s.format])
	return bytes.NewReader(slices.Concat(header, s.data[s.starts[start]:stop], trailer))
}
