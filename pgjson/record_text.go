package pgjson

// appendText appends the text from which a type's input function makes the value at
// cursor i. A string for an array or a composite is that text already.
func (e *recordEncoder) appendText(dst []byte, i int, t *target) ([]byte, int) {
	isString := e.scanner.At(i) == '"'
	switch {
	case t.isJSON():
		return e.appendJSON(dst, i)
	case t.elements != nil && !isString:
		return e.appendArray(dst, i, t)
	case t.record != nil && !isString:
		return e.appendRecord(dst, i, t.record)
	case t.isScalar():
		return e.appendGoScalar(dst, i, t)
	}
	text, i := e.scalarText(i)
	return append(dst, text...), i
}

// An escapeTable has the letter that follows a backslash for each byte that needs one.
type escapeTable [256]byte

var (
	copyEscapes  = escapeTable{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}
	quoteEscapes = escapeTable{'\\': '\\', '"': '"'}
)

// escape makes the text from dst[start] on fit to stand in a frame.
func (e *recordEncoder) escape(dst []byte, start int, in *frame) []byte {
	if in.escapes == nil {
		return dst
	}
	if !in.quoted { // so what needs no escape can stay where it is
		start += in.escapes.plainLength(dst[start:])
		if start == len(dst) {
			return dst
		}
	}
	e.scratch = append(e.scratch[:0], dst[start:]...)
	dst = dst[:start]
	if in.quoted {
		dst = append(dst, '"')
	}
	for _, c := range e.scratch {
		if letter := in.escapes[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, c)
		}
	}
	if in.quoted {
		dst = append(dst, '"')
	}
	return dst
}

// plainLength returns how many bytes text starts with that need no escape.
func (t *escapeTable) plainLength(text []byte) int {
	for n, c := range text {
		if t[c] != 0 {
			return n
		}
	}
	return len(text)
}
