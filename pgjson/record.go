package pgjson

import (
	"bytes"
	"errors"
	"slices"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// A recordEncoder turns JSON objects into the rows of a COPY, in one pass.
//
// Its methods take the cursor of a value and return the cursor after it, as the
// scanner's do. After a failure that is wire.Failed, which each caller's next step
// passes on. Then either err or the scanner says why.
type recordEncoder struct {
	scanner         wire.Scanner
	format          copyFormat
	settings        *settings
	disallowUnknown bool

	err      error
	failedAt int // an offset in the record

	spans   []span // a stack, with one for each slot of each open record
	scratch []byte // for output that is being rearranged or escaped
}

// A span is where the bytes of a slot lie in the output.
type span struct {
	start, end int
	filled     bool
}

var (
	// errNoBinary says that only the server can read a value, so it must go as text.
	errNoBinary = errors.New("the value has no binary form")

	errNotObject      = errors.New("expected an object")
	errArrayForObject = errors.New("expected an object, found an array")
	errUnknownMember  = errors.New("no column takes this member")
	errNUL            = errors.New(`PostgreSQL cannot store \u0000 in text`)
	errSurrogate      = errors.New("a string has half of a UTF-16 surrogate pair")
)

func (e *recordEncoder) init(s *settings, disallowUnknown bool) {
	e.settings, e.disallowUnknown = s, disallowUnknown
	// As the server does, refuse half of a surrogate pair. The bytes themselves need
	// no check: Load and Copy have made one, and so does the server.
	e.scanner.RejectInvalidUTF8 = true
}

// fail notes what is wrong at an offset in the record.
func (e *recordEncoder) fail(offset int, err error) int {
	e.err, e.failedAt = err, offset
	return wire.Failed
}

// failAt is fail for the value at cursor i, which has not been read. If that is
// malformed, it reports the syntax instead.
func (e *recordEncoder) failAt(i int, err error) int {
	offset := e.scanner.Offset(i)
	if i == wire.Failed || e.scanner.Skip(i) == wire.Failed {
		return wire.Failed
	}
	return e.fail(offset, err)
}

// appendRow appends the row for the scanner's whole input, which starts at cursor i.
func (e *recordEncoder) appendRow(dst []byte, i int, r *record) ([]byte, error) {
	s := &e.scanner
	e.err, e.spans = nil, e.spans[:0]
	dst, i = e.appendRecord(dst, s.SkipSpace(i), r)
	if s.AtEnd(i) {
		return dst, nil
	}
	if e.err != nil {
		return dst, e.err
	}
	e.failedAt = s.Failure.Offset
	if s.Failure.Kind == failure.InvalidUTF8 {
		return dst, errSurrogate
	}
	return dst, s.SyntaxError()
}

// appendRecord appends an object as a row or a composite. Values are written in the
// order in which they come, and moved afterwards if that was not the order of the slots.
func (e *recordEncoder) appendRecord(dst []byte, i int, r *record) ([]byte, int) {
	s, frame := &e.scanner, &r.frames[e.format]
	if s.At(i) == '[' {
		return dst, e.failAt(i, errArrayForObject)
	}
	if s.At(i) != '{' {
		return dst, e.failAt(i, errNotObject)
	}
	dst = append(dst, frame.open...)
	start, filled, inOrder := len(dst), 0, true
	base := len(e.spans)
	e.spans = slices.Grow(e.spans, len(r.slots))[:base+len(r.slots)]
	clear(e.spans[base:])

	expected := &r.first
	i, more := s.Open(i, '}')
	for more {
		var m *member
		m, i = e.readKey(i, r, expected)
		if i == wire.Failed {
			return dst, i
		}
		expected = &m.next

		switch {
		case m.slot >= 0:
			slot, from := &r.slots[m.slot], len(dst)
			if prefix := slot.prefix[e.format]; len(prefix) > 0 {
				dst = append(dst, prefix...)
			}
			dst, i = e.appendValue(dst, i, &slot.target, frame)
			e.spans[base+m.slot] = span{from, len(dst), true} // of a repeated key, the last counts
			inOrder = inOrder && m.slot == filled
			filled++
		case m.slot == unknownMember && e.disallowUnknown:
			i = e.failAt(i, errUnknownMember)
		default:
			i = s.Skip(i)
		}

		if next := s.TryComma(i); next != 0 {
			i = next
		} else {
			i, more = s.Next(i, '}')
		}
	}
	if i == wire.Failed {
		return dst, i
	}
	if !inOrder || filled < len(r.slots) {
		dst = e.rearrange(dst, start, r, e.spans[base:])
	}
	e.spans = e.spans[:base]
	return append(dst, frame.close...), i
}

// readKey reads a key and its colon. It tries the expected member first, and else
// leaves the one that it found there for the next record.
func (e *recordEncoder) readKey(i int, r *record, expected **member) (*member, int) {
	s := &e.scanner
	if s.At(i) != '"' {
		return nil, s.Fail(failure.ExpectedKey, i)
	}
	key, i := s.String(i)
	m := *expected
	if m == nil || m.name != string(key) {
		m = r.find(key)
		*expected = m
	}
	if next := s.TryColon(i); next != 0 {
		return m, next
	}
	return m, s.Colon(i)
}

// rearrange puts the values from dst[start] on in the order of their slots, with
// NULL for those that are missing.
func (e *recordEncoder) rearrange(dst []byte, start int, r *record, spans []span) []byte {
	e.scratch = append(e.scratch[:0], dst[start:]...)
	dst = dst[:start]
	for n, at := range spans {
		if at.filled {
			dst = append(dst, e.scratch[at.start-start:at.end-start]...)
		} else {
			dst = append(dst, r.slots[n].prefix[e.format]...)
			dst = append(dst, r.frames[e.format].null...)
		}
	}
	return dst
}

// appendValue appends a value as it stands in a frame: after its length, or escaped.
func (e *recordEncoder) appendValue(dst []byte, i int, t *target, in *frame) ([]byte, int) {
	first := e.scanner.At(i)
	if first == 'n' {
		return append(dst, in.null...), e.scanner.Keyword(i)
	}
	if first == '"' && t.takesText && e.format == copyBinary { // the most usual value, in one step
		end := e.scanner.NextSpecialByte(i + 1)
		if e.scanner.At(end) == '"' {
			return append(appendInt32(dst, end-i-1), e.scanner.Text(i+1, end)...), end + 1
		}
	}
	if t.numberSize > 0 && e.format == copyBinary {
		longer, next := e.tryNumber(dst, i, t)
		if next != 0 {
			return longer, next
		}
	}
	if t.sqlNull && first == '{' {
		return e.appendSQLNull(dst, i, t, in)
	}
	start := len(dst)
	if e.format == copyText {
		dst, i = e.appendText(dst, i, t)
		return e.escape(dst, start, in), i
	}
	dst, i = e.appendBinary(appendInt32(dst, 0), i, t)
	setLength(dst, start)
	return dst, i
}

// scalarText returns what json_populate_record gives a type's input function: the
// content of a string, and any other value as it is written. It is good until the
// scanner moves.
func (e *recordEncoder) scalarText(i int) (text []byte, next int) {
	s := &e.scanner
	if s.At(i) != '"' {
		return s.Raw(i)
	}
	end := s.NextSpecialByte(i + 1)
	if s.At(end) == '"' {
		return s.Text(i+1, end), end + 1
	}
	offset := s.Offset(i)
	text, next = s.Unescape(i + 1)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, e.fail(offset, errNUL)
	}
	return text, next
}

// appendJSON appends a value for a json or jsonb column. It stays as it is written,
// except that a lone string gets the server's own escapes.
func (e *recordEncoder) appendJSON(dst []byte, i int) ([]byte, int) {
	isString := e.scanner.At(i) == '"'
	text, i := e.scalarText(i)
	if !isString {
		return append(dst, text...), i
	}
	dst = append(dst, '"')
	// We escape U+2028 and U+2029, and the server does not. This starts both.
	punctuation := []byte("\xe2\x80")
	for {
		n := bytes.Index(text, punctuation)
		if n < 0 {
			return append(wire.Plain.Append(dst, mem.String(text)), '"'), i
		}
		dst = wire.Plain.Append(dst, mem.String(text[:n]))
		dst = append(dst, text[n:n+3]...)
		text = text[n+3:]
	}
}
