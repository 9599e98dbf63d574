package text

import (
	"bytes"
	"io"
	"sync"

	"github.com/briskgo/brisk/internal/wire"
)

// RecordLimit is the most bytes that a line or an element may have by default.
const RecordLimit = 64 << 20

// ByteOrderMark is what some editors start a file with.
const ByteOrderMark = "\ufeff"

// lineOverhead is how much of a line does not count against the limit.
const lineOverhead = len(ByteOrderMark + "\r")

// LineOptions say which lines a [LineReader] refuses.
type LineOptions struct {
	Limit            int // the most bytes in a line; 0 means RecordLimit
	AllowInvalidUTF8 bool
}

// A LineReader splits JSON Lines into lines. It passes over blank ones, and takes
// off line ends and byte-order marks. Unlike a bufio.Scanner it can go on after a
// line that is too long.
//
// Read it either a line at a time, with Next, or with NextChunk.
type LineReader struct {
	input    Input
	options  LineOptions
	chunk    Chunk // the lines at the start of input.Data that were handed out last
	checked  bool  // the input is known not to be of another format
	dropping bool  // the rest of a line that was too long has yet to be read
}

var lineReaders = sync.Pool{New: func() any { return new(LineReader) }}

// NewLineReader returns a LineReader for r. Close it after use.
func NewLineReader(r io.Reader, options LineOptions) *LineReader {
	if options.Limit == 0 {
		options.Limit = RecordLimit
	}
	l := lineReaders.Get().(*LineReader)
	l.input.Open(r)
	l.options = options
	return l
}

// Close gives l back to a pool, so it must be the last call. It does not close the io.Reader.
func (l *LineReader) Close() {
	l.input.Clear()
	*l = LineReader{input: l.input}
	lineReaders.Put(l)
}

// Next returns the next line that is not blank, which is good until the next call.
// Its errors are those of [LineReader.NextChunk].
func (l *LineReader) Next() (*Line, error) {
	for {
		if line := l.chunk.Next(); line != nil {
			return line, nil
		}
		if _, err := l.NextChunk(); err != nil {
			return nil, err
		}
	}
}

// Scan is [Chunk.Scan] for the line that Next has returned.
func (l *LineReader) Scan(s *wire.Scanner) int { return l.chunk.Scan(s) }

// NextChunk waits for a line, and returns all the whole lines that have arrived.
// They are good until the next call.
//
// Any error ends the input. It is io.EOF, the reader's own, or a [*Refusal] if
// the input as a whole is not JSON Lines. The unfinished line before an error of
// the reader is left out.
func (l *LineReader) NextChunk() (*Chunk, error) {
	linesBefore := l.Count()
	l.input.Discard(len(l.chunk.data))
	l.chunk = Chunk{line: Line{Number: linesBefore}}

	size, err := l.awaitLines()
	if err == nil && !l.checked {
		err = l.checkFormat(size)
	}
	if err != nil {
		return nil, err
	}
	l.chunk.reset(l.input.Data[:size], l.options)
	return &l.chunk, nil
}

// Count returns the number of lines in the chunks so far, blank ones included.
func (l *LineReader) Count() int { return l.chunk.lastNumber() }

// MayBlock reports whether the next NextChunk may have to wait for long.
func (l *LineReader) MayBlock() bool { return l.input.MayBlock() }

// Detach makes the last chunk good until its Release, and for any goroutine.
func (l *LineReader) Detach() Chunk {
	chunk := l.chunk
	chunk.data = l.input.take(len(chunk.data))
	l.chunk = Chunk{line: Line{Number: chunk.lastNumber()}}
	return chunk
}

// awaitLines reads until the input holds a line, and returns the size of all that
// it holds. Of a line that is too long it takes a part, which is still too long.
func (l *LineReader) awaitLines() (size int, err error) {
	if l.dropping {
		if err := l.dropLine(); err != nil {
			return 0, err
		}
	}
	for searched := 0; ; {
		data := l.input.Data
		// IndexByte is far quicker than LastIndexByte over a long line.
		if bytes.IndexByte(data[searched:], '\n') >= 0 {
			return bytes.LastIndexByte(data, '\n') + 1, nil
		}
		if len(data)-lineOverhead > l.options.Limit {
			l.dropping = true
			return len(data), nil
		}
		searched = len(data)
		err := l.input.Fill()
		if err == io.EOF && searched > 0 { //nolint:errorlint // a Reader ends with io.EOF itself
			return searched, nil // the last line has no newline
		}
		if err != nil {
			return 0, err
		}
	}
}

// dropLine discards the input up to and including the next newline.
func (l *LineReader) dropLine() error {
	for {
		if newline := bytes.IndexByte(l.input.Data, '\n'); newline >= 0 {
			l.input.Discard(newline + 1)
			l.dropping = false
			return nil
		}
		l.input.Discard(len(l.input.Data))
		if err := l.input.Fill(); err != nil {
			return err
		}
	}
}
