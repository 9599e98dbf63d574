package explain

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// Describe explains a record whose offsets are in data, which is one top-level
// value. It returns one Finding, or one for each required field that is missing.
func Describe(r failure.Record, data []byte) []Finding {
	r.Offset = min(max(r.Offset, 0), len(data))
	if r.Kind.IsSyntax() {
		return []Finding{describeSyntax(r, data)}
	}
	if r.Kind == failure.MethodFailed {
		r = lookInside(r, data)
	}
	if missing, ok := errors.AsType[*failure.MissingError](r.Cause); ok && len(missing.Fields) > 0 {
		return describeMissing(missing, r, data)
	}

	found := Finding{Offset: r.Offset, Message: Message(r, data[r.Offset:])}
	if r.Kind == failure.InvalidUTF8 {
		found.Offset = wire.StringStart(data, r.Offset)
	}
	path := text.PathAt(data, found.Offset)
	if tag, ok := errors.AsType[*failure.TagError](r.Cause); ok && tag.Missing && r.Kind == failure.BadTag {
		path = append(path, tag.Key)
	}
	if r.Kind != failure.TooLarge {
		found.Pointer = path.Pointer()
	}
	return []Finding{found}
}

// lookInside returns the record of what went wrong within a method, if that
// passes on the error of a call of Unmarshal. Otherwise it returns r.
func lookInside(r failure.Record, data []byte) failure.Record {
	s := wire.Borrow(data[r.Offset:])
	value, _ := s.Raw(0)
	s.Return()
	inner, _, ok := searchNotes(r.Cause, value)
	if ok && inner.Kind != failure.MethodFailed && inner.Kind != failure.MissingField {
		inner.Offset = min(r.Offset+inner.Offset, len(data))
		return inner
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](r.Cause); ok {
		inner, found := placeMismatch(mismatch, value, 0)
		if !found {
			inner.Offset = 0
		}
		inner.Offset += r.Offset
		return inner
	}
	return r
}

// describeMissing explains each field of err. They count from the start of data,
// or from the value of the method that passed err on.
func describeMissing(err *failure.MissingError, r failure.Record, data []byte) []Finding {
	start, pointer := len(data)-len(trimStart(data)), ""
	if r.Kind == failure.MethodFailed {
		start, pointer = r.Offset, text.PointerAt(data, r.Offset)
	}
	findings := make([]Finding, len(err.Fields))
	for n, field := range err.Fields {
		findings[n] = Finding{
			Offset:  min(start+field.Offset, len(data)),
			Pointer: pointer + field.Pointer + text.Path{field.Name}.Pointer(),
			Message: "the required field " + quote(field.Name) + " is missing",
		}
	}
	return findings
}

// Message words a record that is not one of syntax. rest is the input from its Offset on.
func Message(r failure.Record, rest []byte) string {
	switch r.Kind {
	case failure.TooLarge:
		return fmt.Sprintf("the input exceeds the size limit of %d bytes", r.Limit)
	case failure.TooDeep:
		if r.Limit == 0 {
			return "arrays and objects nest too deeply"
		}
		return fmt.Sprintf("the value exceeds the depth limit of %d", r.Limit)
	case failure.InvalidUTF8:
		return "the string is not valid Unicode"
	case failure.DuplicateKey:
		return "the key " + quote(r.Name) + " appears more than once"
	case failure.UnknownField:
		return "unknown field " + quote(r.Name)
	case failure.AmbiguousField:
		return "the key " + quote(r.Name) + " matches more than one field"
	case failure.WrongLength:
		return fmt.Sprintf("expected an array of %d elements, found %d", r.Type.Len(), r.Limit)
	case failure.Mismatch, failure.Unfit:
		return mismatch(r, rest)
	case failure.BadTag:
		return tagMessage(r.Cause)
	case failure.MethodFailed:
		return methodMessage(r, rest)
	}
	return invalid
}

func tagMessage(err error) string {
	tag, ok := errors.AsType[*failure.TagError](err)
	switch {
	case !ok:
		return invalid
	case tag.Missing:
		return "the field " + quote(tag.Key) + " is missing: " + tag.Expected()
	}
	return tag.Expected()
}

// methodMessage words the error of a user's method, whose text is meant for the sender.
func methodMessage(r failure.Record, rest []byte) string {
	err := r.Cause
	if err == nil {
		return invalid
	}
	if r.Method != method.None && hasStandardMethod(r.Type) {
		return mismatch(r, rest)
	}
	// What a method has added to an error of the standard library stays.
	reword := func(cause error, words string) string { return strings.Replace(err.Error(), cause.Error(), words, 1) }
	if format, ok := errors.AsType[*layout.FormatError](err); ok {
		return reword(format, "expected "+format.Want)
	}
	if parse, ok := errors.AsType[*time.ParseError](err); ok {
		return reword(parse, "expected "+layout.TimeLike(parse.Layout))
	}
	if number, ok := errors.AsType[*strconv.NumError](err); ok {
		return reword(number, quote(number.Num)+": "+number.Err.Error())
	}
	if corrupt, ok := errors.AsType[base64.CorruptInputError](err); ok {
		return reword(corrupt, "expected a string in base64")
	}
	// Errors from a JSON package are for the Go programmer, and by custom start with its name.
	fromJSON := walkErrors(err, func(inner error) bool { return strings.HasPrefix(inner.Error(), "json: ") })
	if fromJSON || isSyntax(err) {
		return invalid
	}
	return err.Error()
}

// invalid stands in for words that would only make sense to the Go programmer.
const invalid = "the value is not valid"

func quote(s string) string { return strconv.Quote(shorten(s)) }

// shorten bounds a part of the input, which may be of any length.
func shorten(s string) string {
	short := fmt.Sprintf("%.64s", s)
	if len(short) < len(s) {
		return short + "…"
	}
	return s
}

const blanks = " \t\r\n"

func trimStart(data []byte) []byte { return bytes.TrimLeft(data, blanks) }

func trimEnd(data []byte) []byte { return bytes.TrimRight(data, blanks) }
