package pgjson

import (
	"bytes"
	"slices"
)

// The flags that start a binary range.
const (
	rangeEmpty = 1 << iota
	rangeLowerInclusive
	rangeUpperInclusive
	rangeLowerInfinite
	rangeUpperInfinite
)

// appendRange appends the text of a range, escaped for a JSON string.
func (c *converter) appendRange(dst []byte, bound *pgType, src []byte) (_ []byte, err error) {
	if len(src) == 0 {
		return nil, errMalformed
	}
	flags, src := src[0], src[1:]
	if flags&rangeEmpty != 0 {
		return checked(append(dst, "empty"...), len(src) == 0)
	}
	left, right := byte('('), byte(')')
	if flags&rangeLowerInclusive != 0 {
		left = '['
	}
	if flags&rangeUpperInclusive != 0 {
		right = ']'
	}
	dst = append(dst, left)
	if flags&rangeLowerInfinite == 0 {
		dst, src, err = c.appendBound(dst, bound, src)
		if err != nil {
			return nil, err
		}
	}
	dst = append(dst, ',')
	if flags&rangeUpperInfinite == 0 {
		dst, src, err = c.appendBound(dst, bound, src)
		if err != nil {
			return nil, err
		}
	}
	return checked(append(dst, right), len(src) == 0)
}

// appendBound appends the first bound in src, and returns what follows it.
func (c *converter) appendBound(dst []byte, t *pgType, src []byte) (_, rest []byte, err error) {
	value, rest, ok := cutValue(src)
	if !ok || value == nil {
		return nil, nil, errMalformed
	}
	start := len(dst)
	switch k := t.kind; {
	case k == kindInt2, k == kindInt4, k == kindInt8, k == kindFloat4, k == kindFloat8, k == kindNumeric:
		dst, err = c.appendBinary(dst, t, value)
		if err == nil && dst[start] == '"' {
			dst = append(dst[:start], dst[start+1:len(dst)-1]...) // NaN, an infinity, or a quoted number
		}
	case k == kindTime, k == kindTimetz, k == kindDate && c.isoDates:
		dst, err = c.appendUnquoted(dst, t, value)
	case k == kindTimestamp && c.isoDates:
		dst, err = checked(appendTimestamp(dst, value, nil, sqlStyle))
	case k == kindTimestamptz && c.isoDates:
		dst, err = checked(appendTimestamp(dst, value, c.zone, sqlStyle))
	default:
		err = needText("this range of " + t.name)
	}
	if err != nil {
		return nil, nil, err
	}
	// Of all that makes the server quote a bound, these types can hold only a space.
	if bytes.IndexByte(dst[start:], ' ') >= 0 {
		dst = append(slices.Insert(dst, start, '\\', '"'), `\"`...)
	}
	return dst, rest, nil
}

// appendMultirange appends the text of a multirange: a count, then the ranges.
func (c *converter) appendMultirange(dst []byte, bound *pgType, src []byte) (_ []byte, err error) {
	if len(src) < 4 {
		return nil, errMalformed
	}
	count, src := readInt32(src), src[4:]
	dst = append(dst, '{')
	for i := range count {
		value, rest, ok := cutValue(src)
		if !ok {
			return nil, errMalformed
		}
		if i > 0 {
			dst = append(dst, ',')
		}
		dst, err = c.appendRange(dst, bound, value)
		if err != nil {
			return nil, err
		}
		src = rest
	}
	return checked(append(dst, '}'), count >= 0 && len(src) == 0)
}
