package stream

// An expectation is what may come next in a stream. Each that waits for a
// delimiter is followed by the one that holds after it.
type expectation uint8

const (
	topValue    expectation = iota
	arrayStart              // a value or ]
	arrayComma              // a comma or ]
	arrayValue              // after a comma
	objectStart             // a key or }
	objectComma             // a comma or }
	objectKey               // after a comma
	objectColon
	objectValue
)

func (e expectation) takesValue() bool {
	return e <= arrayStart || e == arrayValue || e == objectValue
}

func (e expectation) takesKey() bool { return e == objectStart || e == objectKey }

// takesCloser reports whether c is a bracket or brace that may come next.
func (e expectation) takesCloser(c byte) bool {
	return c == ']' && (e == arrayStart || e == arrayComma) || c == '}' && (e == objectStart || e == objectComma)
}

// delimiter returns the comma or colon that may come next, or 0.
func (e expectation) delimiter() byte {
	switch e {
	case arrayComma, objectComma:
		return ','
	case objectColon:
		return ':'
	}
	return 0
}

func (e expectation) afterDelimiter() expectation { return e + 1 }

// afterToken returns what holds once the expected key or value has come.
func (e expectation) afterToken() expectation {
	switch {
	case e == topValue:
		return e
	case e <= arrayValue:
		return arrayComma
	case e.takesKey():
		return objectColon
	}
	return objectComma
}

// afterOpening returns what holds after an opening bracket or brace.
func afterOpening(bracket byte) expectation {
	if bracket == '[' {
		return arrayStart
	}
	return objectStart
}

// afterValueIn returns what holds after a value in the array or object that starts
// with bracket, which is 0 at the top level.
func afterValueIn(bracket byte) expectation {
	switch bracket {
	case '[':
		return arrayComma
	case '{':
		return objectComma
	}
	return topValue
}
