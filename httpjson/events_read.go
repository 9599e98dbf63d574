package httpjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text"
)

var (
	errEndOfEvents = errors.New("the stream has ended in good order")
	errEventCut    = fmt.Errorf("the stream ended inside an event: %w", io.ErrUnexpectedEOF)
)

// An eventReader splits a stream into events, as the HTML standard says in
// "Interpreting an event stream". It ignores the field "retry", since it is not
// the one to reconnect.
type eventReader struct {
	// The event that next has read. data is pooled, and good until the next call.
	name string
	id   string
	data []byte

	input     text.Input // in which every line ends in LF
	limit     int64
	start     int    // of the next line in input.Data
	searched  int    // input.Data has no LF from start up to here
	afterCR   bool   // the last byte read was a CR, so an LF may belong to it
	pastFirst bool   // the first line has been read
	lastName  string // kept to save making the same string again
	sawMarker bool
}

func (e *eventReader) release() {
	e.input.Release()
	pool.Put(e.data)
}

// next reads up to the end of the next event that has data.
func (e *eventReader) next() error {
	e.name = ""
	e.data = e.data[:0]
	hasData := false
	inEvent := false
	for {
		line, err := e.nextLine()
		if err != nil {
			return e.end(err, inEvent)
		}
		if len(line) == 0 {
			if hasData {
				return nil
			}
			e.name = ""
			inEvent = false
			continue
		}
		field, value := cutField(line)
		switch string(field) {
		case "", "retry": // the first is a comment
			continue
		case "data":
			if !hasData && string(value) == endMarker {
				e.sawMarker = true
				return errEndOfEvents
			}
			e.data = pool.Grow(e.data, len(value)+1)
			if hasData {
				e.data = append(e.data, '\n')
			}
			e.data = append(e.data, value...)
			hasData = true
		case "event":
			e.lastName = stringOf(value, e.lastName)
			e.name = e.lastName
		case "id":
			if bytes.IndexByte(value, 0) < 0 {
				e.id = stringOf(value, e.id)
			}
		}
		if e.exceedsLimit(len(e.data)) || e.exceedsLimit(len(value)) {
			return e.tooLarge()
		}
		inEvent = true
	}
}

// end says what it means that no more lines came, because of err.
func (e *eventReader) end(err error, inEvent bool) error {
	if err != io.EOF { //nolint:errorlint // only io.EOF itself is a clean end
		return err
	}
	rest := e.input.Data[e.start:]
	if !e.pastFirst {
		rest = bytes.TrimPrefix(rest, []byte(byteOrderMark))
	}
	field, value := cutField(rest)
	switch {
	case string(field) == "data" && string(value) == endMarker && len(e.data) == 0:
		e.sawMarker = true // nothing can be missing after it
	case inEvent || len(field) > 0:
		return errEventCut
	}
	return errEndOfEvents
}

// cutField splits a line at its first colon, and drops one space after that.
func cutField(line []byte) (field, value []byte) {
	const usual = "data: "
	if len(line) >= len(usual) && string(line[:len(usual)]) == usual {
		return line[:len("data")], line[len(usual):]
	}
	field, value, _ = bytes.Cut(line, []byte(":"))
	return field, bytes.TrimPrefix(value, []byte(" "))
}

// stringOf returns value as valid UTF-8, and allocates nothing if that is last.
func stringOf(value []byte, last string) string {
	if string(value) == last {
		return last
	}
	return strings.ToValidUTF8(string(value), "\uFFFD")
}

// nextLine returns a line without its end. It is good until the next call.
func (e *eventReader) nextLine() ([]byte, error) {
	for {
		n := bytes.IndexByte(e.input.Data[e.searched:], '\n')
		if n < 0 {
			if err := e.fill(); err != nil {
				return nil, err
			}
			continue
		}
		line := e.input.Data[e.start : e.searched+n]
		e.start = e.searched + n + 1
		e.searched = e.start
		if e.pastFirst {
			return line, nil
		}
		e.pastFirst = true
		if format := text.OtherFormat(line); format != "" {
			return nil, errors.New(format)
		}
		return bytes.TrimPrefix(line, []byte(byteOrderMark)), nil
	}
}

// fill reads more of a line that has not ended.
func (e *eventReader) fill() error {
	e.input.Discard(e.start)
	e.start = 0
	e.searched = len(e.input.Data)
	const longestLabel = len(byteOrderMark + "event: ")
	if e.exceedsLimit(len(e.data) + len(e.input.Data) - longestLabel) {
		return e.tooLarge()
	}
	if len(e.data) == 0 && cap(e.data) > idleRoom/2 && e.input.MayBlock() {
		pool.Put(e.data)
		e.data = nil
	}
	if err := e.input.Fill(); err != nil {
		return err
	}
	fresh := e.unifyLineEnds(e.input.Data[e.searched:])
	e.input.Data = e.input.Data[:e.searched+len(fresh)]
	return nil
}

// unifyLineEnds turns each CRLF and lone CR in b into LF, in place. A CR ends its
// line at once, so that an event never waits for the byte after it.
func (e *eventReader) unifyLineEnds(b []byte) []byte {
	if !e.afterCR && bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	out := b[:0]
	for len(b) > 0 {
		if e.afterCR && b[0] == '\n' {
			b = b[1:]
		}
		var before []byte
		before, b, e.afterCR = bytes.Cut(b, []byte("\r"))
		out = append(out, before...)
		if e.afterCR {
			out = append(out, '\n')
		}
	}
	return out
}

func (e *eventReader) exceedsLimit(size int) bool {
	return e.limit >= 0 && int64(size) > e.limit
}

func (e *eventReader) tooLarge() error {
	return fmt.Errorf("an event's %w of %d bytes", buf.ErrTooLarge, e.limit)
}
