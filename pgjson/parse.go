package pgjson

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"net/netip"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// parse does what a type's input function does, and appends the binary form. Limits
// such as varchar(10) and numeric(5,2), and the checks of domains, are left to the
// server, which applies them to either format.
//
// If it, or a function that it calls, reports false, the slice that comes back is not
// valid. The text may still be, in a spelling that only the server knows.
func parse(dst, text []byte, t *pgType, s *settings) ([]byte, bool) {
	switch t.kind {
	case kindString:
		// A name that is too long is cut as text, and refused in binary.
		return append(dst, text...), t.baseOID != pgtype.NameOID || len(text) <= maxNameLength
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
		return parseTimestamp(dst, text, t.kind, s.utc)
	case kindTimetz:
		return parseTimetz(dst, text)
	case kindInterval:
		return parseInterval(dst, text, s)
	case kindRange:
		return parseRange(dst, text, t.elem, s)
	case kindMultirange:
		return parseMultirange(dst, text, t.elem, s)
	case kindOID:
		return parseOID(dst, text)
	case kindBits:
		return parseBits(dst, text)
	case kindMAC:
		return parseMAC(dst, text, t.baseOID == pgtype.Macaddr8OID)
	}
	return nil, false
}

func parseBool(dst, text []byte) ([]byte, bool) {
	switch string(text) {
	case "true", "t", "1":
		return append(dst, 1), true
	case "false", "f", "0":
		return append(dst, 0), true
	}
	return nil, false
}

func parseInteger(dst, text []byte, bits int) ([]byte, bool) {
	n, err := strconv.ParseInt(mem.String(text), 10, bits)
	return appendLowBytes(dst, uint64(n), bits/8), err == nil
}

func parseFloat(dst, text []byte, bits int) ([]byte, bool) {
	// Go knows more spellings than the server, such as 1_000.
	if !wire.IsNumber(text) && string(text) != "NaN" && string(text) != "Infinity" && string(text) != "-Infinity" {
		return nil, false
	}
	f, err := strconv.ParseFloat(mem.String(text), bits)
	// Where Go rounds a tiny number to zero, the server refuses it.
	underflow := f == 0 && bytes.ContainsAny(text, "123456789")
	if err != nil || underflow {
		return nil, false
	}
	if bits == 32 {
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(f))), true
	}
	return binary.BigEndian.AppendUint64(dst, math.Float64bits(f)), true
}

// maxNumericSize bounds the digits and the exponent of a numeric that is parsed
// here, far below the server's own limits.
const maxNumericSize = 1000

// parseNumeric reads a decimal such as -12.50e3. See appendNumeric for the format.
func parseNumeric(dst, text []byte) ([]byte, bool) {
	sign := uint16(numericPositive)
	if len(text) > 0 && text[0] == '-' {
		sign, text = numericNegative, text[1:]
	}
	whole, rest := cutDigits(text)
	var fraction []byte
	if len(rest) > 0 && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || len(whole) == 0 || len(text) > maxNumericSize {
		return nil, false
	}

	// The first decimal digit stands for 10^power, and the group of four that it is
	// in for 10000^weight. The server drops groups of zeros from either end.
	power := len(whole) - 1 + exponent
	weight, missing := power>>2, power&3+1 // the digits that this group has yet to get
	count := (len(whole) + len(fraction) - missing + 7) / 4
	scale := max(len(fraction)-exponent, 0)
	dst = binary.BigEndian.AppendUint16(dst, uint16(count))
	dst = binary.BigEndian.AppendUint16(dst, uint16(weight))
	dst = binary.BigEndian.AppendUint16(dst, sign)
	dst = binary.BigEndian.AppendUint16(dst, uint16(scale))

	var group uint16
	for _, digits := range [...][]byte{whole, fraction} {
		for _, c := range digits {
			if missing == 0 {
				dst = binary.BigEndian.AppendUint16(dst, group)
				group, missing = 0, 4
			}
			group = 10*group + uint16(c-'0')
			missing--
		}
	}
	for range missing {
		group *= 10
	}
	return binary.BigEndian.AppendUint16(dst, group), true
}

// parseExponent reads what follows a number's digits: nothing, or such as e-7.
func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	exponent, err := strconv.Atoi(mem.String(text[1:]))
	isExponent := text[0] == 'e' || text[0] == 'E'
	return exponent, isExponent && err == nil && -maxNumericSize <= exponent && exponent <= maxNumericSize
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := countDigits(text)
	return text[:n], text[n:]
}

// decimalValue returns the number that up to 18 digits spell.
func decimalValue(digits []byte) (n int64) {
	for _, c := range digits {
		n = 10*n + int64(c-'0')
	}
	return n
}

func parseOID(dst, text []byte) ([]byte, bool) {
	n, err := strconv.ParseUint(mem.String(text), 10, 32)
	isOctal := len(text) > 1 && text[0] == '0'
	return binary.BigEndian.AppendUint32(dst, uint32(n)), err == nil && !isOctal
}

// parseBits reads zeros and ones. See appendBits for the format.
func parseBits(dst, text []byte) ([]byte, bool) {
	dst = appendInt32(dst, len(text))
	for i, c := range text {
		if c != '0' && c != '1' {
			return nil, false
		}
		if i%8 == 0 {
			dst = append(dst, 0)
		}
		dst[len(dst)-1] |= (c - '0') << (7 - i%8)
	}
	return dst, true
}

// parseMAC reads six or eight pairs of hex digits, with colons between them.
func parseMAC(dst, text []byte, long bool) ([]byte, bool) {
	size := len("08:00:2b:01:02:03")
	if long {
		size += len(":04:05")
	}
	if len(text) != size {
		return nil, false
	}
	for i := 0; i < size; i += 3 {
		longer, err := hex.AppendDecode(dst, text[i:i+2])
		if err != nil || i > 0 && text[i-1] != ':' {
			return nil, false
		}
		dst = longer
	}
	return dst, true
}

func parseUUID(dst, text []byte) ([]byte, bool) {
	var digits [32]byte
	switch {
	case len(text) == len(digits):
		digits = [32]byte(text)
	case len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-':
		copy(digits[:8], text[:8])
		copy(digits[8:12], text[9:13])
		copy(digits[12:16], text[14:18])
		copy(digits[16:20], text[19:23])
		copy(digits[20:], text[24:36])
	default:
		return nil, false
	}
	dst, err := hex.AppendDecode(dst, digits[:])
	return dst, err == nil
}

// parseBytea reads \x and hex digits, or text with no backslash, which stands for itself.
func parseBytea(dst, text []byte) ([]byte, bool) {
	digits, isHex := bytes.CutPrefix(text, []byte(`\x`))
	if !isHex {
		return append(dst, text...), bytes.IndexByte(text, '\\') < 0
	}
	dst, err := hex.AppendDecode(dst, digits)
	return dst, err == nil
}

// parseInet reads an address, and any prefix length. See appendInet for the format.
func parseInet(dst, text []byte, isCIDR bool) ([]byte, bool) {
	var prefix netip.Prefix
	if bytes.IndexByte(text, '/') >= 0 {
		prefix, _ = netip.ParsePrefix(mem.String(text)) // an error leaves it invalid
	} else if bytes.IndexByte(text, '%') < 0 { // the server knows no zones
		address, _ := netip.ParseAddr(mem.String(text))
		prefix = netip.PrefixFrom(address, address.BitLen())
	}
	if !prefix.IsValid() || isCIDR && prefix != prefix.Masked() {
		return nil, false
	}
	family, size := byte(familyIPv6), byte(16)
	if prefix.Addr().Is4() {
		family, size = familyIPv4, 4
	}
	dst = append(dst, family, byte(prefix.Bits()), 0, size) // the server knows which type it wants
	dst, err := prefix.Addr().AppendBinary(dst)
	return dst, err == nil
}
