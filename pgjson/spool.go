package pgjson

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/briskgo/brisk/internal/pool"
)

const (
	// blockSize is how many bytes of rows a spool gathers before it stores them.
	blockSize = 256 << 10

	// maxSpooledInMemory bounds the blocks of all spools that no file would take,
	// as in a read-only container.
	maxSpooledInMemory = 128 << 20
)

// The bytes that all spools of the program have stored.
var spooledInMemory, spooledInFiles atomic.Int64

// A spool is a queue of rows that have come from the server and cannot be
// converted yet. The oldest and the newest are in memory, and those between them
// are in a temporary file. The zero spool is empty.
type spool struct {
	oldest []byte  // a block of DataRow messages
	unread []byte  // the end of oldest
	stored []block // in order
	newest []byte
	row    pgproto3.DataRow // the one that pop returned last

	size     int64    // of all blocks since stored was last empty
	file     *os.File // nil until it is needed
	fileSize int64
	unlinked bool
	fileErr  error // why blocks stay in memory
}

// A block is some whole rows, either in memory or in the spool's file.
type block struct {
	memory []byte
	offset int64
	size   int
}

func (s *spool) empty() bool {
	return len(s.unread) == 0 && len(s.stored) == 0 && len(s.newest) == 0
}

// push adds a row. Call makeRoom before the next.
func (s *spool) push(values [][]byte) error {
	row := pgproto3.DataRow{Values: values}
	longer, err := row.Encode(pool.Grow(s.newest, likelySize(values)+messageHeader+2+4*len(values)))
	s.newest = longer
	return err
}

// makeRoom stores the newest rows if they fill a block. After an error, they are
// still in the spool.
func (s *spool) makeRoom() error {
	if len(s.newest) < blockSize-blockSize/8 { // so that the next row seldom doubles the buffer
		return nil
	}
	b := block{offset: s.fileSize, size: len(s.newest)}
	if s.fileErr == nil {
		s.fileErr = s.appendToFile(s.newest)
	}
	switch {
	case s.fileErr == nil:
		s.newest = s.newest[:0]
	case spooledInMemory.Load() < maxSpooledInMemory:
		spooledInMemory.Add(int64(cap(s.newest)))
		b.memory, s.newest = s.newest, nil
	default:
		return fmt.Errorf("they need more than %d MiB of memory, or a writable temporary folder (set TMPDIR): %w",
			maxSpooledInMemory>>20, s.fileErr)
	}
	s.stored = append(s.stored, b)
	s.size += int64(b.size)
	return nil
}

func (s *spool) appendToFile(rows []byte) error {
	if s.file == nil {
		file, err := os.CreateTemp("", "pgjson-")
		if err != nil {
			return err
		}
		s.file = file
		// Where an open file can be removed, not even a crash leaves it behind.
		s.unlinked = os.Remove(file.Name()) == nil
	}
	if _, err := s.file.WriteAt(rows, s.fileSize); err != nil {
		return err
	}
	s.fileSize += int64(len(rows))
	spooledInFiles.Add(int64(len(rows)))
	return nil
}

// messageHeader is the size of a message's type and length. The length counts itself.
const messageHeader = 5

// pop removes the oldest row of a spool that is not empty. Its values are good
// until the next pop.
func (s *spool) pop() ([][]byte, error) {
	if len(s.unread) == 0 {
		if err := s.loadBlock(); err != nil {
			return nil, fmt.Errorf("pgjson: reading rows back from a temporary file: %w", err)
		}
	}
	end := 1 + int(readInt32(s.unread[1:]))
	err := s.row.Decode(s.unread[messageHeader:end])
	s.unread = s.unread[end:]
	return s.row.Values, err
}

// loadBlock makes the next block the oldest.
func (s *spool) loadBlock() error {
	if len(s.stored) == 0 {
		s.oldest, s.newest = s.newest, s.oldest[:0]
		s.unread = s.oldest
		return nil
	}
	b := s.stored[0]
	s.stored[0] = block{}
	s.stored = s.stored[1:]
	if b.memory != nil {
		spooledInMemory.Add(-int64(cap(b.memory)))
		pool.Put(s.oldest)
		s.oldest = b.memory
	} else {
		s.oldest = pool.Grow(s.oldest[:0], b.size)[:b.size]
		if _, err := s.file.ReadAt(s.oldest, b.offset); err != nil {
			return err
		}
	}
	s.unread = s.oldest
	if len(s.stored) == 0 {
		s.dropStored()
	}
	return nil
}

// dropStored gives up the stored blocks, and the file.
func (s *spool) dropStored() {
	for _, b := range s.stored {
		spooledInMemory.Add(-int64(cap(b.memory)))
	}
	if s.file != nil {
		s.file.Close()
		if !s.unlinked {
			os.Remove(s.file.Name())
		}
		spooledInFiles.Add(-s.fileSize)
	}
	s.stored, s.size, s.file, s.fileSize = nil, 0, nil, 0
}

// close empties the spool.
func (s *spool) close() {
	s.dropStored()
	pool.Put(s.oldest)
	pool.Put(s.newest)
	*s = spool{}
}
