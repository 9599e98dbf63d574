package pgjson

import (
	"bytes"
	"encoding/binary"
)

// maxDimensions is the server's limit for an array.
const maxDimensions = 6

// cutValue splits off a value that follows its length. NULL gives a nil value.
func cutValue(src []byte) (value, rest []byte, ok bool) {
	if len(src) < 4 {
		return nil, nil, false
	}
	size, src := int(readInt32(src)), src[4:]
	if size < 0 || size > len(src) {
		return nil, src, size == -1
	}
	return src[:size], src[size:], true
}

// appendArray appends a binary array: the number of dimensions, flags, the
// element type, each dimension's length and lower bound, and the elements.
func (c *converter) appendArray(dst []byte, t *pgType, src []byte) ([]byte, error) {
	if len(src) < 12 || binary.BigEndian.Uint32(src[8:]) != t.elem.oid {
		return nil, errMalformed
	}
	count, src := int(readInt32(src)), src[12:]
	if count < 0 || count > maxDimensions || len(src) < 8*count {
		return nil, errMalformed
	}
	dimensions, src := src[:8*count], src[8*count:]
	if count == 0 || count == 1 && readInt32(dimensions) == 0 { // the latter is an empty vector
		return checked(append(dst, "[]"...), len(src) == 0)
	}
	dst, src, err := c.appendDimension(dst, t.elem, dimensions, src)
	if err != nil {
		return nil, err
	}
	return checked(dst, len(src) == 0)
}

// appendDimension appends the first of the dimensions, and returns the elements left.
func (c *converter) appendDimension(dst []byte, elem *pgType, dimensions, src []byte) (_, rest []byte, err error) {
	length, inner := readInt32(dimensions), dimensions[8:]
	if length <= 0 {
		return nil, nil, errMalformed
	}
	dst = append(dst, '[')
	for range length {
		if len(inner) > 0 {
			dst, src, err = c.appendDimension(dst, elem, inner, src)
		} else {
			dst, src, err = c.appendElement(dst, elem, src)
		}
		if err != nil {
			return nil, nil, err
		}
		dst = append(dst, ',')
	}
	dst[len(dst)-1] = ']'
	return dst, src, nil
}

// appendElement appends the first value in src, and returns what follows it.
func (c *converter) appendElement(dst []byte, t *pgType, src []byte) (_, rest []byte, err error) {
	value, rest, ok := cutValue(src)
	if !ok {
		return nil, nil, errMalformed
	}
	dst, err = c.appendBinary(dst, t, value)
	return dst, rest, err
}

// appendArrayText appends an array such as `[0:2]={1,NULL,"a \"b\""}`.
func (c *converter) appendArrayText(dst []byte, t *pgType, src []byte) ([]byte, error) {
	if len(src) > 0 && src[0] == '[' {
		_, src, _ = bytes.Cut(src, []byte("=")) // JSON has no lower bounds
	}
	if string(src) == "{}" {
		return append(dst, "[]"...), nil
	}
	dst, src, err := c.appendDimensionText(dst, t.elem, src, 1)
	if err != nil {
		return nil, err
	}
	return checked(dst, len(src) == 0)
}

// appendDimensionText appends the list in braces that src starts with.
func (c *converter) appendDimensionText(dst []byte, elem *pgType, src []byte, depth int) (_, rest []byte, err error) {
	if len(src) < len("{x}") || src[0] != '{' || depth > maxDimensions {
		return nil, nil, errMalformed
	}
	nested := src[1] == '{'
	dst = append(dst, '[')
	for {
		if nested {
			dst, src, err = c.appendDimensionText(dst, elem, src[1:], depth+1)
		} else {
			dst, src, err = c.appendElementText(dst, elem, src[1:])
		}
		switch {
		case err != nil:
			return nil, nil, err
		case len(src) > 0 && src[0] == '}':
			return append(dst, ']'), src[1:], nil
		case len(src) == 0 || src[0] != elem.delimiter:
			return nil, nil, errMalformed
		}
		dst = append(dst, ',')
	}
}

func (c *converter) appendElementText(dst []byte, t *pgType, src []byte) (_, rest []byte, err error) {
	if len(src) > 0 && src[0] == '"' {
		return c.appendQuotedText(dst, t, src)
	}
	value, rest := cutBefore(src, t.delimiter, '}')
	switch string(value) {
	case "":
		return nil, nil, errMalformed
	case "NULL":
		value = nil
	}
	dst, err = c.appendText(dst, t, value)
	return dst, rest, err
}

// cutBefore splits src before the first a or b.
func cutBefore(src []byte, a, b byte) (before, rest []byte) {
	for i, c := range src {
		if c == a || c == b {
			return src[:i], src[i:]
		}
	}
	return src, nil
}

// appendQuotedText appends the quoted value that src starts with. An array
// escapes a quote or backslash with a backslash, and a composite doubles it.
func (c *converter) appendQuotedText(dst []byte, t *pgType, src []byte) (_, rest []byte, err error) {
	start := len(c.scratch)
	for src = src[1:]; ; src = src[2:] {
		var value []byte
		value, src = cutBefore(src, '"', '\\')
		if len(src) == 0 || string(src) == `\` {
			return nil, nil, errMalformed
		}
		if src[0] == '\\' || len(src) > 1 && src[1] == '"' {
			c.scratch = append(append(c.scratch, value...), src[1])
			continue
		}
		if len(c.scratch) > start {
			c.scratch = append(c.scratch, value...)
			value = c.scratch[start:]
		}
		dst, err = c.appendText(dst, t, value)
		c.scratch = c.scratch[:start]
		return dst, src[1:], err
	}
}

// appendVectorText appends a vector such as "1 2 3".
func (c *converter) appendVectorText(dst []byte, t *pgType, src []byte) (_ []byte, err error) {
	dst = append(dst, '[')
	for len(src) > 0 {
		var value []byte
		value, src, _ = bytes.Cut(src, []byte(" "))
		dst, err = c.appendText(dst, t.elem, value)
		if err != nil {
			return nil, err
		}
		if len(src) > 0 {
			dst = append(dst, ',')
		}
	}
	return append(dst, ']'), nil
}
