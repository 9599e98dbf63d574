package pgjson

import (
	"bytes"
	"encoding/binary"
)

// parseRange reads such as [1,5) or ("2024-05-01 12:00:00+00",). See appendRange
// for the format.
func parseRange(dst, text []byte, bound *pgType, s *settings) ([]byte, bool) {
	if string(text) == "empty" {
		return append(dst, rangeEmpty), true
	}
	if len(text) < len("(,)") {
		return nil, false
	}
	left, right := text[0], text[len(text)-1]
	lower, upper, found := bytes.Cut(text[1:len(text)-1], []byte(","))
	if !found || left != '[' && left != '(' || right != ']' && right != ')' {
		return nil, false
	}
	var flags byte
	if len(lower) == 0 {
		flags |= rangeLowerInfinite
	} else if left == '[' {
		flags |= rangeLowerInclusive
	}
	if len(upper) == 0 {
		flags |= rangeUpperInfinite
	} else if right == ']' {
		flags |= rangeUpperInclusive
	}
	dst, ok := parseBound(append(dst, flags), lower, bound, s)
	if !ok {
		return nil, false
	}
	return parseBound(dst, upper, bound, s)
}

// parseBound appends nothing for a missing bound. It takes none that has escapes.
func parseBound(dst, text []byte, t *pgType, s *settings) ([]byte, bool) {
	if len(text) == 0 {
		return dst, true
	}
	if len(text) > len(`""`) && text[0] == '"' && text[len(text)-1] == '"' {
		text = text[1 : len(text)-1]
	}
	if bytes.ContainsAny(text, `"\,()[]`) {
		return nil, false
	}
	start := len(dst)
	dst, ok := parse(appendInt32(dst, 0), text, t, s)
	if ok {
		setLength(dst, start)
	}
	return dst, ok
}

// parseMultirange reads such as {[1,3),[5,)}. See appendMultirange for the format.
func parseMultirange(dst, text []byte, bound *pgType, s *settings) ([]byte, bool) {
	countAt := len(dst)
	dst = appendInt32(dst, 0)
	if string(text) == "{}" {
		return dst, true
	}
	before := byte('{')
	for count := uint32(1); ; count++ {
		end := bytes.IndexAny(text, ")]") + 1
		if end < len("{(,)") || text[0] != before {
			return nil, false
		}
		start := len(dst)
		longer, ok := parseRange(appendInt32(dst, 0), text[1:end], bound, s)
		if !ok {
			return nil, false
		}
		dst, text, before = longer, text[end:], ','
		setLength(dst, start)
		if string(text) == "}" {
			binary.BigEndian.PutUint32(dst[countAt:], count)
			return dst, true
		}
	}
}
