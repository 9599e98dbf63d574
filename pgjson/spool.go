package pgjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
)

// spoolMemory is the size at which a spool moves from memory to a file.
const spoolMemory = 4 << 20

// A spool holds the rows of a result whose types or zone are still unknown. A
// connection runs one query at a time, so they can only be read after the last row.
type spool struct {
	buffer   []byte   // DataRow messages that follow those in the file
	file     *os.File // nil until it is needed
	unlinked bool
	diskless bool // no file can be made, as in a read-only container
	rows     int64

	reader *pgproto3.Frontend
	values [][]byte
	err    error
}

// fill reads the current row of src and all after it, and prepares to replay them.
func (s *spool) fill(src rowSource, l layout) (err error) {
	for more := true; more; more = src.Next() {
		if l == layoutRow && s.rows > 0 {
			return pgx.ErrTooManyRows
		}
		row := pgproto3.DataRow{Values: src.RawValues()}
		if s.buffer, err = row.Encode(s.buffer); err != nil {
			return err
		}
		s.rows++
		if len(s.buffer) >= spoolMemory && !s.diskless {
			if err := s.spill(); err != nil {
				return fmt.Errorf("pgjson: holding rows in a temporary file: %w", err)
			}
		}
	}
	var messages io.Reader = bytes.NewReader(s.buffer)
	if s.file != nil {
		_, err = s.file.Seek(0, io.SeekStart)
		messages = io.MultiReader(s.file, messages)
	}
	s.reader = pgproto3.NewFrontend(messages, io.Discard)
	if err != nil {
		return err
	}
	return src.Err()
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "pgjson-"); err != nil {
			s.diskless = true
			return nil
		}
		// Where an open file can be removed, not even a crash leaves it behind.
		s.unlinked = os.Remove(s.file.Name()) == nil
	}
	_, err = s.file.Write(s.buffer)
	s.buffer = s.buffer[:0]
	return err
}

func (s *spool) close() {
	if s.file == nil {
		return
	}
	s.file.Close()
	if !s.unlinked {
		os.Remove(s.file.Name())
	}
}

func (s *spool) Next() bool {
	if s.rows == 0 {
		return false
	}
	s.rows--
	message, err := s.reader.Receive()
	row, ok := message.(*pgproto3.DataRow)
	if !ok {
		s.err = errors.Join(errors.New("pgjson: cannot read back the rows that were held"), err)
		return false
	}
	s.values = row.Values
	return true
}

func (s *spool) RawValues() [][]byte { return s.values }
func (s *spool) Err() error          { return s.err }
