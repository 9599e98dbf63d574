package pgjson

import (
	"encoding/binary"
	"math"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// tryNumber is the quick attempt at a JSON number for an integer or a float, which
// it appends with its length. It declines by returning cursor 0.
func (e *recordEncoder) tryNumber(dst []byte, i int, t *target) (_ []byte, next int) {
	s := &e.scanner
	var bits uint64
	switch t.kind {
	case kindFloat8:
		var f float64
		f, next = s.TryFloat(i)
		bits = math.Float64bits(f)
	case kindFloat4:
		var f float64
		f, next = s.TryFloat(i)
		narrow, ok := wire.Narrow(f)
		if !ok {
			return dst, 0
		}
		bits = uint64(math.Float32bits(narrow))
	default:
		negative := mem.Bit(s.At(i) == '-')
		bits, next = s.TryUint(i + int(negative))
		if bits>>(8*t.numberSize-1) != 0 {
			return dst, 0
		}
		if negative != 0 {
			bits = -bits
		}
	}
	if next == 0 {
		return dst, 0
	}
	return appendLowBytes(appendInt32(dst, t.numberSize), bits, t.numberSize), next
}

// appendLowBytes appends the last size bytes of n, in big-endian order.
func appendLowBytes(dst []byte, n uint64, size int) []byte {
	return binary.BigEndian.AppendUint64(dst, n<<(64-8*size))[:len(dst)+size]
}

// appendBinary appends the binary form of the value at cursor i. It takes only the
// usual spellings, of which it is sure what the server would make, and fails with
// errNoBinary for the rest.
func (e *recordEncoder) appendBinary(dst []byte, i int, t *target) ([]byte, int) {
	s := &e.scanner
	offset, isString := s.Offset(i), s.At(i) == '"'
	switch t.kind { // the values that need not be read as text first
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
	if t.isScalar() {
		return e.appendGoScalar(dst, i, t)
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
