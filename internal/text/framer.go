package text

import (
	"errors"
	"strings"
)

// A Framing is a way to arrange a sequence of JSON values.
type Framing uint8

// The framings. Lines and Events need values that have no line breaks.
const (
	Bare   Framing = iota // nothing around the value, so there should be only one
	Lines                 // JSON Lines: a newline after each value
	Array                 // one JSON array
	Events                // server-sent events: each value is the data of one
)

// A Framer appends the text that goes around the values of one sequence. The
// caller appends the values themselves, and decides when to send the bytes:
//
//	framer := text.Framer{Framing: text.Array}
//	for _, value := range values {
//		dst = framer.BeginValue(dst)
//		dst = append(dst, value...)
//		dst = framer.EndValue(dst)
//	}
//	dst = framer.Close(dst)
//
// A value counts only once it has ended. If one cannot be encoded, cut dst back
// to its length before BeginValue.
type Framer struct {
	Framing Framing
	count   int
}

// Count returns the number of values that have ended.
func (f *Framer) Count() int { return f.count }

// BeginValue appends what comes before the next value.
func (f *Framer) BeginValue(dst []byte) []byte {
	switch {
	case f.Framing == Array && f.count == 0:
		return append(dst, '[')
	case f.Framing == Array:
		return append(dst, ',')
	case f.Framing == Events:
		return append(dst, "data: "...)
	}
	return dst
}

// EndValue appends what comes after a value.
func (f *Framer) EndValue(dst []byte) []byte {
	f.count++
	switch f.Framing {
	case Lines:
		return append(dst, '\n')
	case Events:
		return append(dst, "\n\n"...)
	}
	return dst
}

// Close appends what ends the sequence. Leave it out after a failure, so that
// no reader takes an array for whole.
func (f *Framer) Close(dst []byte) []byte {
	switch {
	case f.Framing != Array:
		return dst
	case f.count == 0:
		return append(dst, "[]"...)
	}
	return append(dst, ']')
}

// KeepAlive is a comment that may stand between two events. Readers ignore it.
const KeepAlive = ":\n\n"

// The errors of [AppendEventFields].
var (
	errEventName = errors.New("the name of an event must not contain a line break")
	errEventID   = errors.New("the ID of an event must not contain a line break or NUL")
)

// AppendEventFields appends the name and the ID of an event, each unless it is
// empty. Call it just before BeginValue.
//
// The format has no escapes: a line break would start a field or an event of
// its own, and readers ignore an ID that has a NUL. Both are errors, after which
// dst is as it was.
func AppendEventFields(dst []byte, name, id string) ([]byte, error) {
	if hasControl(name) && strings.ContainsAny(name, "\r\n") {
		return dst, errEventName
	}
	if hasControl(id) && strings.ContainsAny(id, "\r\n\x00") {
		return dst, errEventID
	}
	dst = appendField(dst, "event: ", name)
	return appendField(dst, "id: ", id), nil
}

// AppendEventID appends an ID that an [EventReader] has read. An empty one is
// written too, and clears the last.
func AppendEventID(dst []byte, id string) []byte {
	if id == "" {
		return append(dst, "id:\n"...)
	}
	return appendField(dst, "id: ", id)
}

// hasControl is far quicker than strings.ContainsAny on short text.
func hasControl(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' {
			return true
		}
	}
	return false
}

func appendField(dst []byte, label, value string) []byte {
	if value == "" {
		return dst
	}
	dst = append(dst, label...)
	dst = append(dst, value...)
	return append(dst, '\n')
}
