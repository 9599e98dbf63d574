package pgjson

import (
	"encoding/binary"
	"math"

	"github.com/briskgo/brisk/internal/wire"
)

// appendBinary appends the binary form of the value at cursor i. It takes only the
// usual spellings, of which it is sure what the server would make, and fails with
// errNoBinary for the rest.
func (e *recordEncoder) appendBinary(dst []byte, i int, t *target) ([]byte, int) {
	s := &e.scanner
	offset, isString := s.Offset(i), s.At(i) == '"'
	switch t.kind { // the values that need not be read as text first
	case kindInt4:
		if n, next := s.TryUint(i); next != 0 && n <= math.MaxInt32 {
			return binary.BigEndian.AppendUint32(dst, uint32(n)), next
		}
	case kindInt8:
		if n, next := s.TryUint(i); next != 0 && n <= math.MaxInt64 {
			return binary.BigEndian.AppendUint64(dst, n), next
		}
	case kindFloat8:
		if f, next := s.TryFloat(i); next != 0 {
			return binary.BigEndian.AppendUint64(dst, math.Float64bits(f)), next
		}
	case kindJSON:
		return e.appendJSON(dst, i)
	case kindJSONB:
		return e.appendJSON(append(dst, jsonbVersion), i)
	case kindArray:
		if !isString {
			return e.appendArray(dst, i, t)
		}
	case kindComposite:
		if !isString {
			return e.appendRecord(dst, i, t.record)
		}
	}
	if t.base64 || t.nanoseconds {
		return e.appendGoValue(dst, i, t)
	}

	text, i := e.scalarText(i)
	if i == wire.Failed {
		return dst, i
	}
	longer, ok := parse(dst, text, t.pgType, e.settings)
	if !ok {
		return dst, e.fail(offset, errNoBinary)
	}
	return longer, i
}

func appendInt32(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }

// setLength fills in the length that was left open at dst[start], for all after it.
func setLength(dst []byte, start int) {
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
}
