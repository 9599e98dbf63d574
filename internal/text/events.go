package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// EndMarker is the data with which many APIs end a stream of events. It is not JSON.
const EndMarker = "[DONE]"

// The ways in which a stream of events ends, besides io.EOF between two events.
var (
	ErrEndMarker = errors.New("the stream has ended with " + EndMarker)
	errEventCut  = fmt.Errorf("the stream ended inside an event: %w", io.ErrUnexpectedEOF)
)

// An EventReader splits a stream into server-sent events, as the HTML standard
// says in "Interpreting an event stream". It ignores the field "retry", since it
// is not the one to reconnect.
type EventReader struct {
	// The event that Next has read. Data is good until the next call.
	Name string
	ID   string
	Data []byte

	// BeforeRead, if set, is called before each read, which may block.
	BeforeRead func()

	input     Input // in which every line ends in LF
	limit     int64 // of an event's data, and of any line; negative for none
	start     int   // of the next line in input.Data
	searched  int   // input.Data has no LF from start up to here
	afterCR   bool  // the last byte read was a CR, so an LF may belong to it
	pastFirst bool  // the first line has been read
	allUTF8   bool  // the whole lines in input.Data are valid UTF-8

	// Data mostly lies in input.Data, at dataStart. It moves to joined, which is
	// pooled, if it has a second line or the input is about to move.
	dataStart int
	joined    []byte
	batch     wire.Batch

	lastName string          // kept to save making the same string again
	ids      strings.Builder // a few IDs share an allocation
}

// NewEventReader returns an EventReader for r. Close it after use.
func NewEventReader(r io.Reader, limit int64) *EventReader {
	return &EventReader{input: NewInput(r), limit: limit}
}

// Close gives back the reader's buffers. It does not close the io.Reader.
func (e *EventReader) Close() {
	e.input.Release()
	e.dropData()
}

// Next reads up to the end of the next event that has data. Any error ends the stream.
func (e *EventReader) Next() error {
	e.Name = ""
	e.dropData()
	inEvent := false
	for {
		if e.Data != nil && e.skipEmptyLine() { // as after most lines of data
			return nil
		}
		line, err := e.nextLine()
		if err != nil {
			return e.end(err, inEvent)
		}
		if len(line) == 0 {
			if e.Data != nil {
				return nil
			}
			e.Name = ""
			inEvent = false
			continue
		}
		field, value := cutField(line)
		switch string(field) {
		case "", "retry": // the first is a comment
			continue
		case "data":
			if e.Data == nil && string(value) == EndMarker {
				return ErrEndMarker
			}
			e.addData(value)
		case "event":
			e.setName(value)
		case "id":
			e.setID(value)
		}
		if e.exceedsLimit(max(len(e.Data), len(value))) {
			return e.tooLarge()
		}
		inEvent = true
	}
}

// Scan has s read Data, and returns the cursor of its first byte. Short events
// share one load of the window, so s must read nothing else until BeforeRead.
func (e *EventReader) Scan(s *wire.Scanner) int {
	if e.joined != nil {
		e.batch = wire.Batch{}
		return s.Reset(e.joined)
	}
	return e.batch.Reset(s, e.input.Data, e.dataStart, e.dataStart+len(e.Data))
}

// IsUTF8 reports whether Data is valid UTF-8.
func (e *EventReader) IsUTF8() bool {
	return e.allUTF8 && e.joined == nil || vector.ValidUTF8(e.Data)
}

// addData adds the value that ends the line which nextLine has just returned.
func (e *EventReader) addData(value []byte) {
	if e.Data == nil {
		lineEnd := e.start - 1
		e.dataStart = lineEnd - len(value)
		e.Data = e.input.Data[e.dataStart:lineEnd]
		return
	}
	e.moveData()
	e.joined = append(pool.Grow(e.joined, 1+len(value)), '\n')
	e.joined = append(e.joined, value...)
	e.Data = e.joined
}

// moveData makes Data independent of the input.
func (e *EventReader) moveData() {
	if e.Data != nil && e.joined == nil {
		e.joined = append(pool.Get(len(e.Data)), e.Data...)
		e.Data = e.joined
	}
}

func (e *EventReader) dropData() {
	e.Data = nil
	if e.joined != nil {
		pool.Put(e.joined)
		e.joined = nil
	}
}

func (e *EventReader) setName(value []byte) {
	if string(value) != e.lastName {
		e.lastName = strings.ToValidUTF8(string(value), "\uFFFD")
	}
	e.Name = e.lastName
}

func (e *EventReader) setID(value []byte) {
	const blockSize = 256
	if string(value) == e.ID || bytes.IndexByte(value, 0) >= 0 {
		return
	}
	if !e.allUTF8 {
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	if len(value) > e.ids.Cap()-e.ids.Len() {
		e.ids.Reset()
		e.ids.Grow(max(len(value), blockSize))
	}
	start := e.ids.Len()
	e.ids.Write(value)
	e.ID = e.ids.String()[start:]
}

// end says what it means that no more lines came, because of err.
func (e *EventReader) end(err error, inEvent bool) error {
	if err != io.EOF { //nolint:errorlint // a Reader ends with io.EOF itself
		return err
	}
	rest := e.input.Data[e.start:]
	if !e.pastFirst {
		rest = bytes.TrimPrefix(rest, []byte(ByteOrderMark))
	}
	field, value := cutField(rest)
	switch {
	case string(field) == "data" && string(value) == EndMarker && e.Data == nil:
		return ErrEndMarker // nothing can be missing after it
	case inEvent || len(field) > 0:
		return errEventCut
	}
	return io.EOF
}

// cutField splits a line at its first colon, and drops one space after that.
func cutField(line []byte) (field, value []byte) {
	colon := 0
	for colon < len(line) && line[colon] != ':' { // names are too short for IndexByte to pay
		colon++
	}
	value = line[min(colon+1, len(line)):]
	if len(value) > 0 && value[0] == ' ' {
		value = value[1:]
	}
	return line[:colon], value
}

// skipEmptyLine passes the next line if that has arrived and is empty.
func (e *EventReader) skipEmptyLine() bool {
	if e.start == len(e.input.Data) || e.input.Data[e.start] != '\n' {
		return false
	}
	e.start++
	e.searched = e.start
	return true
}

// nextLine returns a line without its end. It is good until the next call.
func (e *EventReader) nextLine() ([]byte, error) {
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
		if format := OtherFormat(line); format != "" {
			return nil, errors.New(format)
		}
		return bytes.TrimPrefix(line, []byte(ByteOrderMark)), nil
	}
}

// fill reads more of a line that has not ended.
func (e *EventReader) fill() error {
	if e.BeforeRead != nil {
		e.BeforeRead()
	}
	e.moveData()
	e.batch = wire.Batch{}
	e.input.Discard(e.start)
	e.start = 0
	e.searched = len(e.input.Data)
	const longestLabel = len(ByteOrderMark + "event: ")
	if e.exceedsLimit(len(e.input.Data) - longestLabel) {
		return e.tooLarge()
	}
	if err := e.input.Fill(); err != nil {
		return err
	}
	fresh := e.unifyLineEnds(e.input.Data[e.searched:])
	e.input.Data = e.input.Data[:e.searched+len(fresh)]
	if bytes.IndexByte(fresh, '\n') >= 0 { // one check of many lines is far cheaper than one of each
		e.allUTF8 = vector.ValidUTF8(e.input.Data[:bytes.LastIndexByte(e.input.Data, '\n')])
	}
	return nil
}

// unifyLineEnds turns each CRLF and lone CR in b into LF, in place. A CR ends its
// line at once, so that an event never waits for the byte after it.
func (e *EventReader) unifyLineEnds(b []byte) []byte {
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

func (e *EventReader) exceedsLimit(size int) bool {
	return e.limit >= 0 && int64(size) > e.limit
}

func (e *EventReader) tooLarge() error {
	return fmt.Errorf("%w of %d bytes for an event", limit.ErrTooLarge, e.limit)
}
