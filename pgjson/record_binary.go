package pgjson

import (
	"encoding/binary"
	"math"

	"github.com/jackc/pgx/v5/pgtype"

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
	longer, ok := e.parse(dst, text, t)
	if !ok {
		return dst, e.fail(offset, errNoBinary)
	}
	return longer, i
}

// parse does what a type's input function does, and appends the binary form. It
// reports false if it cannot. Limits such as varchar(10) and numeric(5,2), and the
// checks of domains, are left to the server, which applies them to either format.
func (e *recordEncoder) parse(dst, text []byte, t *target) ([]byte, bool) {
	switch t.kind {
	case kindString:
		// A name that is too long is cut as text, and refused in binary.
		return append(dst, text...), t.takesText || len(text) <= maxNameLength
	case kindBool:
		return parseBool(dst, text)
	case kindInt2:
		return parseInteger(dst, text, 16)
	case kindInt4:
		return parseInteger(dst, text, 32)
	case kindInt8:
		return parseInteger(dst, text, 64)
	case kindFloat4:
		return parseFloat(dst, text, 32)
	case kindFloat8:
		return parseFloat(dst, text, 64)
	case kindNumeric:
		return parseNumeric(dst, text)
	case kindUUID:
		return parseUUID(dst, text)
	case kindBytea:
		return parseBytea(dst, text)
	case kindInet:
		return parseInet(dst, text, t.baseOID == pgtype.CIDROID)
	case kindTime:
		return parseTime(dst, text)
	case kindDate, kindTimestamp, kindTimestamptz:
		return parseTimestamp(dst, text, t.kind, e.utc)
	}
	return nil, false
}

func appendInt32(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }
