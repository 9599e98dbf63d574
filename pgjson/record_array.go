package pgjson

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/briskgo/brisk/internal/wire"
)

var (
	errNotArray    = errors.New("expected an array")
	errRaggedArray = errors.New("the arrays within an array must have the same length")
	errDeepArray   = errors.New("an array can have at most 6 dimensions")
)

// appendArray appends a JSON array as an array. The way to its first element gives
// the dimensions, and what lies deeper elsewhere is an element.
func (e *recordEncoder) appendArray(dst []byte, i int, t *target) ([]byte, int) {
	s := &e.scanner
	dimensions, first := countOpenings(s.Data[s.Offset(i):])
	if t.elements.byteArray && '0' <= first && first <= '9' {
		dimensions-- // the last bracket is the element's own
	}
	if dimensions == 0 {
		return dst, e.failAt(i, errNotArray)
	}
	if dimensions > maxDimensions {
		return dst, e.failAt(i, errDeepArray)
	}
	frame := arrayFrames[e.format]
	if t.kind == kindVector {
		frame = vectorFrame
	} else if e.format == copyText && t.elem.delimiter != ',' {
		frame.separator = string(rune(t.elem.delimiter))
	}
	unknown := [maxDimensions]int{-1, -1, -1, -1, -1, -1}
	lengths, start := unknown[:dimensions], len(dst)
	if e.format == copyBinary {
		dst = appendArrayHeader(dst, t.elem, lengths) // to hold its place
	}
	dst, i = e.appendDimension(dst, i, t.elements, lengths, &frame)

	empty := slices.Contains(lengths, 0) // then the server wants no dimensions
	switch {
	case e.format == copyBinary && empty:
		dst = appendArrayHeader(dst[:start], t.elem, nil)
	case e.format == copyBinary:
		appendArrayHeader(dst[:start], t.elem, lengths)
	case empty:
		dst = append(append(dst[:start], frame.open...), frame.close...)
	}
	return dst, i
}

// countOpenings counts the brackets that some JSON starts with, and returns the next
// byte that is not white space.
func countOpenings(text []byte) (count int, next byte) {
	for _, c := range text {
		if c == '[' {
			count++
		} else if c > ' ' {
			return count, c
		}
	}
	return count, 0
}

// appendDimension appends the first of the dimensions that have these lengths. A
// length is -1 until the first array of its dimension has ended.
func (e *recordEncoder) appendDimension(dst []byte, i int, elements *target, lengths []int, in *frame) ([]byte, int) {
	s := &e.scanner
	if s.At(i) != '[' {
		return dst, e.failAt(i, errNotArray)
	}
	offset, length := s.Offset(i), 0
	dst = append(dst, in.open...)
	i, more := s.Open(i, ']')
	for ; more; length++ {
		if length > 0 {
			dst = append(dst, in.separator...)
		}
		if len(lengths) > 1 {
			dst, i = e.appendDimension(dst, i, elements, lengths[1:], in)
		} else {
			dst, i = e.appendValue(dst, i, elements, in)
		}
		i, more = s.Next(i, ']')
	}
	if i != wire.Failed && lengths[0] >= 0 && lengths[0] != length {
		return dst, e.fail(offset, errRaggedArray)
	}
	lengths[0] = length
	return append(dst, in.close...), i
}

// appendArrayHeader appends what precedes the elements of a binary array.
func appendArrayHeader(dst []byte, elem *pgType, lengths []int) []byte {
	dst = appendInt32(dst, len(lengths))
	dst = appendInt32(dst, 0) // a flag for NULLs, which the server does not read
	dst = binary.BigEndian.AppendUint32(dst, elem.oid)
	for _, length := range lengths {
		dst = appendInt32(dst, length)
		dst = appendInt32(dst, 1) // the lower bound
	}
	return dst
}
