package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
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
	// BeforeRead, if set, is called before each read, which may block.
	BeforeRead func()

	input     Input // in which every line ends in LF
	limit     int   // of an event's data, and of any line
	start     int   // of the next line in input.Data
	linesEnd  int   // of the last whole line there
	afterCR   bool  // the last byte read was a CR, so an LF may belong to it
	pastFirst bool  // the first line has been read

	// The event's data mostly lies in input.Data. It moves to joined, which is
	// pooled, if it has a second line or the input is about to move.
	dataStart, dataEnd int
	joined             []byte
	batch              wire.Batch

	named    bool   // the event has lastName
	lastName string // kept to save making the same string again

	// A few IDs share an allocation. The last is ids[idStart:], and no byte of ids
	// is written twice.
	ids     []byte
	idStart int
}

// NewEventReader returns an EventReader for r, with a limit that is negative for
// none. Close it after use.
func NewEventReader(r io.Reader, limit int64) *EventReader {
	if limit < 0 || limit > math.MaxInt {
		limit = math.MaxInt
	}
	return &EventReader{input: NewInput(r), limit: int(limit)}
}

// Close gives back the reader's buffers. It does not close the io.Reader.
func (e *EventReader) Close() {
	e.input.Release()
	e.dropJoined()
}

// Name returns the name of the event that Next has read, if it has one.
func (e *EventReader) Name() string {
	if e.named {
		return e.lastName
	}
	return ""
}

// ID returns the last ID that the stream has set.
func (e *EventReader) ID() string { return mem.String(e.ids[e.idStart:]) }

// Data returns the data of the event, which is good until the next call of Next.
func (e *EventReader) Data() []byte {
	if e.joined != nil {
		return e.joined
	}
	return e.input.Data[e.dataStart:e.dataEnd]
}

// Scan has s read Data, and returns the cursor of its first byte. Short events
// share one load of the window, so s must read nothing else until BeforeRead.
func (e *EventReader) Scan(s *wire.Scanner) int {
	if e.joined != nil {
		e.batch = wire.Batch{}
		return s.Reset(e.joined)
	}
	return e.batch.Reset(s, e.input.Data, e.dataStart, e.dataEnd)
}

// Next reads up to the end of the next event that has data. Any error ends the stream.
func (e *EventReader) Next() error {
	e.named = false
	if e.joined != nil {
		e.dropJoined()
	}
	var inEvent, hasData bool
	for {
		lines := e.input.Data[e.start:e.linesEnd]
		if len(lines) == 0 {
			if hasData {
				e.moveData()
			}
			if err := e.readLines(); err != nil {
				return e.end(err, inEvent, hasData)
			}
			continue
		}
		if lines[0] == '\n' {
			e.start++
			if hasData {
				return nil
			}
			e.named = false
			inEvent = false
			continue
		}

		var value []byte
		switch {
		case isField(lines, "data"):
			start := valueStart(lines, "data")
			value = lines[start:]
			value = value[:bytes.IndexByte(value, '\n')]
			start += e.start
			e.start = start + len(value) + 1
			switch {
			case hasData:
				value = e.addDataLine(value)
			case len(value) > 1 && value[1] == 'D' && isEndMarker(value): // the first tests save a call
				return ErrEndMarker
			default:
				e.dataStart, e.dataEnd = start, start+len(value)
				hasData = true
			}
		case isField(lines, "event"):
			value, _ = e.cutShortValue(lines, valueStart(lines, "event"))
			if string(value) != e.lastName {
				e.lastName = strings.ToValidUTF8(string(value), "\uFFFD")
			}
			e.named = true
		case isField(lines, "id"):
			var printable bool
			value, printable = e.cutShortValue(lines, valueStart(lines, "id"))
			e.setID(value, printable)
		default:
			e.start += bytes.IndexByte(lines, '\n') + 1
			if lines[0] == ':' || isField(lines, "retry") { // neither starts an event
				continue
			}
		}
		if len(value) > e.limit {
			return e.tooLarge()
		}
		inEvent = true
	}
}

// isField reports whether the first of lines is the field of this name.
func isField(lines []byte, name string) bool {
	n := len(name)
	return len(lines) > n && string(lines[:n]) == name && (lines[n] == ':' || lines[n] == '\n')
}

// valueStart returns the place after that field's name, its colon and one space.
func valueStart(lines []byte, name string) int {
	n := len(name)
	switch {
	case lines[n] != ':':
		return n
	case lines[n+1] != ' ':
		return n + 1
	}
	return n + 2
}

// cutShortValue passes the first of lines. It returns what that has from start on,
// and whether it is printable ASCII. For a name or an ID a loop beats IndexByte.
func (e *EventReader) cutShortValue(lines []byte, start int) (value []byte, printable bool) {
	printable = true
	end := start
	for ; lines[end] != '\n'; end++ {
		if lines[end]-' ' > '~'-' ' { // a smaller byte wraps round
			printable = false
		}
	}
	e.start += end + 1
	return lines[start:end], printable
}

func isEndMarker(data []byte) bool {
	const n = len(EndMarker)
	return len(data) >= n && string(data[:n]) == EndMarker && isBlank(data[n:])
}

// addDataLine adds a further line to the event's data, and returns all of that.
func (e *EventReader) addDataLine(value []byte) []byte {
	e.moveData()
	e.joined = append(pool.Grow(e.joined, 1+len(value)), '\n')
	e.joined = append(e.joined, value...)
	return e.joined
}

// moveData makes the event's data independent of the input.
func (e *EventReader) moveData() {
	if e.joined == nil {
		data := e.Data()
		e.joined = append(pool.Get(len(data)), data...)
	}
}

func (e *EventReader) dropJoined() {
	pool.Put(e.joined)
	e.joined = nil
}

func (e *EventReader) setID(value []byte, printable bool) {
	const blockSize = 256
	if !printable {
		if bytes.IndexByte(value, 0) >= 0 {
			return
		}
		value = bytes.ToValidUTF8(value, []byte("\uFFFD"))
	}
	if len(value) > cap(e.ids)-len(e.ids) {
		e.ids = make([]byte, 0, max(len(value), blockSize))
	}
	e.idStart = len(e.ids)
	e.ids = append(e.ids, value...)
}

// end says what it means that no more lines came, because of err.
func (e *EventReader) end(err error, inEvent, hasData bool) error {
	if err != io.EOF { //nolint:errorlint // a Reader ends with io.EOF itself
		return err
	}
	rest := e.input.Data
	if !e.pastFirst {
		rest = bytes.TrimPrefix(rest, []byte(ByteOrderMark))
	}
	rest = append(slices.Clip(rest), '\n')
	switch {
	case !hasData && isField(rest, "data") && isEndMarker(rest[valueStart(rest, "data"):]):
		return ErrEndMarker // nothing can be missing after it
	case inEvent || rest[0] != '\n' && rest[0] != ':':
		return errEventCut
	}
	return io.EOF
}

// readLines drops the lines that have been read, and reads until another is whole.
func (e *EventReader) readLines() error {
	if e.BeforeRead != nil {
		e.BeforeRead()
	}
	e.batch = wire.Batch{}
	e.input.Discard(e.start)
	e.start, e.linesEnd = 0, 0
	for e.linesEnd == 0 {
		const longestLabel = len(ByteOrderMark + "event: ")
		old := len(e.input.Data)
		if old-longestLabel > e.limit {
			return e.tooLarge()
		}
		if err := e.input.Fill(); err != nil {
			return err
		}
		fresh := e.unifyLineEnds(e.input.Data[old:])
		e.input.Data = e.input.Data[:old+len(fresh)]
		if bytes.IndexByte(fresh, '\n') >= 0 { // LastIndexByte is slow over a long line
			e.linesEnd = old + bytes.LastIndexByte(fresh, '\n') + 1
		}
	}

	if e.pastFirst {
		return nil
	}
	e.pastFirst = true
	lines := e.input.Data[:e.linesEnd]
	if format := OtherFormat(lines[:bytes.IndexByte(lines, '\n')]); format != "" {
		return errors.New(format)
	}
	if bytes.HasPrefix(lines, []byte(ByteOrderMark)) {
		e.start = len(ByteOrderMark)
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

func (e *EventReader) tooLarge() error {
	return fmt.Errorf("%w of %d bytes for an event", limit.ErrTooLarge, e.limit)
}
