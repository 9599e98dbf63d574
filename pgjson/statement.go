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
	// Rows go to pgx in batches. The first is small, so that the server starts soon.
	// Later ones are large, since each wakes two threads.
	firstBatch = 16 << 10
	maxBatch   = 512 << 10

	// A statement is full once it has this many bytes to keep, or jumps to remember.
	maxKept  = 4 << 20
	maxJumps = 32 << 10
)

// A copyStatement is one COPY FROM STDIN. pgx runs it on a goroutine of its own, and
// reads from a channel. So users' readers and iterators stay on their caller's
// goroutine, where a panic can be recovered, and nothing uses them after the return.
type copyStatement struct {
	format copyFormat
	source batchReader
	done   chan struct{} // closed once tag and err are set
	tag    pgconn.CommandTag
	err    error

	data      []byte // the rows that are kept, and then those not yet sent
	sent      int    // how much of data has been
	spare     []byte // the batch that pgx is reading, unless rows are kept
	batchSize int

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
	s := &copyStatement{
		format: format, source: batchReader{batches: make(chan []byte)}, done: make(chan struct{}),
		data: []byte(copyHeader[format]), batchSize: firstBatch,
		lastLine: -1, keeping: t.hasForeignKeys, mayDrop: !t.splittable,
	}
	go func() {
		defer close(s.done)
		s.tag, s.err = conn.CopyFrom(ctx, &s.source, t.copySQL(format))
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
	return len(s.data)-s.sent < s.batchSize || s.flush()
}

// flush hands pgx the next batch. It reports false if the statement has ended.
func (s *copyStatement) flush() bool {
	select {
	case s.source.batches <- s.data[s.sent:]:
	case <-s.done:
		return false
	}
	s.batchSize = min(2*s.batchSize, maxBatch)
	if s.mayDrop && len(s.data) > maxKept {
		s.keeping, s.starts = false, nil
	}
	if !s.keeping {
		// pgx has taken this batch, so it is done with the one before.
		s.data, s.spare = slices.Grow(s.spare[:0], s.batchSize+s.batchSize/16), s.data
	}
	s.sent = len(s.data)
	return true
}

// full reports whether s should end, so that memory stays constant.
func (s *copyStatement) full() bool {
	return len(s.jumps) >= maxJumps || s.keeping && len(s.data) >= maxKept
}

// end completes the statement, and returns the number of rows that it inserted.
func (s *copyStatement) end() (int64, error) {
	s.data = append(s.data, copyTrailer[s.format]...)
	err := s.endWith(io.EOF)
	return s.tag.RowsAffected(), err
}

// abort makes the statement fail, unless it has ended, and returns its error. The
// server sees the remaining rows first, so that error may be about one of them.
func (s *copyStatement) abort() error {
	return s.endWith(errors.New("the client gave up"))
}

func (s *copyStatement) endWith(cause error) error {
	if s.source.end == nil {
		select {
		case s.source.batches <- s.data[s.sent:]:
		case <-s.done:
		}
		s.source.end = cause
		close(s.source.batches)
	}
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

// A batchReader reads the batches from a channel. An io.Pipe would wake its writer
// for each 64 KiB that pgx reads.
type batchReader struct {
	batches chan []byte
	end     error // set before batches is closed
	unread  []byte
}

func (r *batchReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		batch, open := <-r.batches
		if !open {
			return 0, r.end
		}
		r.unread = batch
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}
