package failure

import (
	"fmt"
	"strconv"
	"strings"
)

// The failures of decoding a value into a Go type.
const (
	// Mismatch is a value that does not fit Type. Name describes it as an
	// UnmarshalTypeError does. End is 0 if it was refused before it was read.
	Mismatch Kind = 64 + iota
	// Unfit is a Mismatch for which Cause is the standard error as it stands.
	Unfit
	// WrongLength is an array that is too short or too long for Type. Limit is how many elements it has.
	WrongLength
	// UnknownField is the key Name, which no field of Type has.
	UnknownField
	// AmbiguousField is the key Name, which several fields of Type have but for its case.
	AmbiguousField
	// MissingField is an object that lacks the required field Name. Cause is a *MissingError.
	MissingField
	// BadTag is an object of a union whose tag is unknown or missing. Cause is a *TagError.
	BadTag
	// MethodFailed is a value for which Method, or a function if there is none, returned Cause.
	MethodFailed
	// FromStandard is a value that was left to the standard package or to a
	// streaming method. The place in Cause counts from the value.
	FromStandard
	// TooLarge is an input of more than Limit bytes.
	TooLarge
)

// UnknownFieldText starts encoding/json's error for UnknownField, which has no type of its own.
const UnknownFieldText = "json: unknown field "

// A MissingError names the required fields that a document lacks.
type MissingError struct {
	Fields []Missing // in the order in which their objects start
}

// A Missing is one required field that is not there.
type Missing struct {
	Name    string
	Pointer string // of its object
	Offset  int    // of its object, from the start of the document's value
}

func (e *MissingError) Error() string {
	places := make([]string, len(e.Fields))
	for n, field := range e.Fields {
		places[n] = fmt.Sprintf("%q at %q", field.Name, field.Pointer)
	}
	return ErrMissingField.Error() + " " + strings.Join(places, ", ")
}

func (e *MissingError) Unwrap() error { return ErrMissingField }

// A TagError says that an object's tag names no type of its union.
type TagError struct {
	Key     string
	Missing bool
	Choices []string
}

// Expected lists the choices.
func (e *TagError) Expected() string {
	quoted := make([]string, len(e.Choices))
	for n, choice := range e.Choices {
		quoted[n] = strconv.Quote(choice)
	}
	return "expected one of " + strings.Join(quoted, ", ")
}

func (e *TagError) Error() string {
	if e.Missing {
		return "json: missing tag of a union, " + e.Expected()
	}
	return "json: unknown tag of a union, " + e.Expected()
}

func (e *TagError) Unwrap() error { return ErrUnionTag }
