package decode

import (
	"bytes"
	"fmt"
	"io"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/wire"
)

// ByteOrderMark is what some editors start a file with.
const ByteOrderMark = "\ufeff"

// Lines decodes each line of r that is not blank, the first into target.
func (e *Engine) Lines(r io.Reader, target any, next Consumer) {
	lines := lineReader{r: steadyReader{r: r}, buffer: pool.Get(recordBuffer), limit: e.recordLimit()}
	d := e.Begin()
	d.SharesBlock = true
	d.ReusesInput = true

	for n := 0; target != nil; n++ {
		start, end, err := lines.next()
		if err == io.EOF { //nolint:errorlint // a Reader ends with io.EOF itself
			break
		} else if err != nil {
			next(&Problem{Err: fmt.Errorf("json: reading line %d: %w", n+1, err)})
			break
		}
		line := lines.buffer[start:end]
		if len(line) > lines.limit {
			target = next(&Problem{Err: tooLarge(lines.limit), Text: line[:0], Origin: wire.Place{Lines: n}})
			continue
		}
		i := d.SkipSpace(lines.batch.Reset(&d.Scanner, lines.buffer, start, end))
		if d.Left(i) == 0 {
			continue
		}
		if _, err := d.Value(target, i, 0, true); err != nil {
			if err = d.word(err, target); n == 0 {
				err = otherFormat(line, err)
			}
			target = next(&Problem{Err: err, Text: line, Origin: wire.Place{Lines: n}, At: d.at})
		} else {
			target = next(nil)
		}
	}
	d.endReading()
	pool.Put(lines.buffer)
}

// otherFormat adds to the error for the first line its likely cause, if the file is not JSON Lines at all.
func otherFormat(line []byte, err error) error {
	line = bytes.TrimSpace(line)
	first, _, cut := bytes.Cut(line, []byte{'\r'})
	switch {
	case string(line) == "[" || string(line) == "{":
		return &layout.FormatError{Want: "one value on each line, but this one is spread over several", Cause: err}
	case cut && wire.Valid(first):
		return &layout.FormatError{Want: "lines that end in LF or CRLF, but these end in a lone CR", Cause: err}
	}
	return err
}

// A lineReader splits a stream into lines. Unlike a bufio.Scanner it can go on
// after one that is too long.
type lineReader struct {
	r        steadyReader
	buffer   []byte
	start    int // of the next line
	batch    wire.Batch
	limit    int
	dropping bool // the rest of a line that was too long
}

// next returns where in the buffer a line lies, without its ending or a byte-order
// mark. Of one that is too long it may give only a part, which is still too long.
func (l *lineReader) next() (start, end int, err error) {
	for searched := 0; ; {
		start = l.start
		rest := l.buffer[start:]
		n := bytes.IndexByte(rest[searched:], '\n')
		switch {
		case n >= 0 && l.dropping:
			l.start, l.dropping = start+n+1, false
			continue
		case n >= 0:
			l.start += searched + n + 1
			start, end = l.trim(start, l.start-1)
			return start, end, nil
		case l.dropping:
			rest = nil
		case len(rest) > l.limit+len(ByteOrderMark+"\r"):
			l.start, l.dropping = len(l.buffer), true
			return start, l.start, nil
		}
		searched = len(rest)
		if err := l.fill(rest); err == io.EOF && searched > 0 { //nolint:errorlint // as above
			l.start = len(l.buffer)
			start, end = l.trim(0, l.start)
			return start, end, nil
		} else if err != nil {
			return 0, 0, err
		}
	}
}

// fill moves the end of the buffer to its start, and reads more behind it.
func (l *lineReader) fill(rest []byte) error {
	if len(rest) < len(l.buffer) {
		l.buffer = l.buffer[:copy(l.buffer, rest)]
	}
	l.buffer, l.start, l.batch = pool.Grow(l.buffer, recordBuffer/4), 0, wire.Batch{}
	n, err := l.r.Read(l.buffer[len(l.buffer):cap(l.buffer)])
	l.buffer = l.buffer[:len(l.buffer)+n]
	return err
}

func (l *lineReader) trim(start, end int) (int, int) {
	if n := len(ByteOrderMark); end-start >= n && string(l.buffer[start:start+n]) == ByteOrderMark {
		start += n
	}
	if end > start && l.buffer[end-1] == '\r' {
		end--
	}
	return start, end
}
