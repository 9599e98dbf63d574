//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// syntacticError renders the Scanner's Failure as json/v2 gives it.
func (d *Decoder) syntacticError() error {
	r := &d.Failure
	// A key of the input may equal the one in the lead. An object in place of a key, though, is checked as usual.
	allowDuplicates := !d.Options.RejectDuplicates || r.Kind != failure.ExpectedKey
	options := jsonv2.JoinOptions(jsontext.AllowDuplicateNames(allowDuplicates), jsontext.AllowInvalidUTF8(!d.Options.RejectInvalidUTF8))
	switch {
	case r.Kind == failure.None: // a Feed has refused the value
		return &jsontext.SyntacticError{ByteOffset: int64(len(d.Data)), Err: io.ErrUnexpectedEOF}
	case r.Kind == failure.DuplicateKey:
		pointer := jsontext.Pointer(d.pathTo(r.Offset).Pointer())
		return &jsontext.SyntacticError{ByteOffset: int64(r.Offset), JSONPointer: pointer, Err: jsontext.ErrDuplicateName}
	case d.readWhole:
		return d.failLikewise(new(jsontext.Value), options)
	}
	return d.failLikewise(nil, options)
}

// failAtValue fails at i, where a value for the variable at p should start but
// none does. json/v2 starts on that variable all the same, so its error depends
// on the type, and a streaming method is called.
func (d *Decoder) failAtValue(pl *plan, p unsafe.Pointer, i int) int {
	d.Fail(failure.ExpectedValue, i)
	if !d.V2 || d.aborted {
		return wire.Failed
	}
	options := jsonv2.JoinOptions(d.coder.options...)
	if pl.quoted {
		options = d.quotedOptions(pl)
	}
	r := d.Failure
	target := reflect.NewAt(pl.typ, p).Interface()
	if r.Offset == d.start {
		r.Cause = jsonv2.Unmarshal(d.Data, target, options)
	} else {
		r.Cause = d.failLikewise(&fieldAt{target, options}, jsonv2.JoinOptions(d.coder.options...))
	}
	return d.abort(r)
}

// failInValue is failAtValue for the malformed value at an offset, which json/v2
// reads whole. The wording of its error depends on what lies around the value.
func (d *Decoder) failInValue(pl *plan, p unsafe.Pointer, start int) int {
	found := d.Failure
	d.failAtValue(pl, p, d.Seek(start))
	found.Cause = d.first.Cause
	d.Failure = found
	return d.abort(found)
}

// A fieldAt is a target with options of its own.
type fieldAt struct {
	target  any
	options jsonv2.Options
}

// failLikewise has the standard package read the input from just before the
// Failure, behind a lead that puts it in the same state. It reads tokens, or at
// the Failure decodes into target unless that is nil.
func (d *Decoder) failLikewise(target any, options jsonv2.Options) error {
	r := &d.Failure
	lead, start := r.Lead(d.Data)
	inToken := !r.Kind.IsSyntax() || r.Kind == failure.ExpectedStringText
	var toStart text.Path
	if !inToken {
		toStart = text.PathAt(d.Data, start)
	}
	// Some pointers reach back to the levels around the innermost.
	before := strings.Repeat("[", outerLevels(lead, toStart)) + lead
	reader := tokenReader{target: target, targetAt: int64(len(before))}
	if lead == "" && start < r.Offset { // the bracket before it is a token
		reader.targetAt++
	}
	err := jsonv2.Unmarshal(append([]byte(before), d.Data[start:excerptEnd(r, d.Data)]...), &reader, options)

	move := func(offset *int64, pointer *jsontext.Pointer) {
		*offset += int64(start - len(before))
		path := realPath(*pointer, lead, toStart, r.Kind != failure.ExpectedKey)
		if r.Kind == failure.TooDeep {
			path = text.PathAt(d.Data, r.Offset)
		} else if inToken {
			path = text.PathAt(d.Data[:r.Offset], wire.StringStart(d.Data, r.Offset))
		}
		*pointer = jsontext.Pointer(path.Pointer())
	}
	switch err := err.(type) { //nolint:errorlint // only the outermost is placed by json/v2
	case *jsontext.SyntacticError:
		move(&err.ByteOffset, &err.JSONPointer)
	case *jsonv2.SemanticError:
		move(&err.ByteOffset, &err.JSONPointer)
	}
	return err
}

// excerptEnd returns an offset in data that the standard package does not read past before it fails at r.
func excerptEnd(r *failure.Record, data []byte) int {
	const lookAhead = 32 // more than any escape or character
	rest := data[r.Offset:]
	// It sees a wrong delimiter at once, but may read a value before it finds that out of place.
	if r.Kind == failure.ExpectedValue || r.Kind == failure.ExpectedKey {
		s := wire.Borrow(rest)
		value, i := s.Raw(0)
		rest = rest[len(value):]
		if i == wire.Failed {
			rest = rest[s.Failure.Offset:]
			digits, _ := wire.NumberPrefix(rest)
			rest = rest[digits:]
		}
		s.Return()
	}
	return len(data) - max(len(rest)-lookAhead, 0)
}

// outerLevels returns how many of the open arrays and objects a lead does not stand for.
func outerLevels(lead string, path text.Path) int {
	if lead == "" {
		return len(path)
	}
	return max(len(path)-1, 0)
}

// realPath turns a pointer from failLikewise into the path in the document.
// keyed says that the key in the lead is that of the member at fault.
func realPath(pointer jsontext.Pointer, lead string, toStart text.Path, keyed bool) (path text.Path) {
	outer := outerLevels(lead, toStart)
	for step := range pointer.Tokens() {
		level := len(path)
		switch {
		case level < outer, level == outer && keyed && strings.HasPrefix(lead, "{") && level < len(toStart):
			step = toStart[level]
		case level == outer && strings.HasPrefix(lead, "[") && level < len(toStart):
			// The lead has one element for all that came before.
			before, _ := strconv.Atoi(toStart[level])
			after, _ := strconv.Atoi(step)
			step = strconv.Itoa(before + after)
		}
		path = append(path, step)
	}
	return path
}

// A tokenReader reads one value token by token. Once it is at the offset
// targetAt it decodes into target instead, unless that is nil.
type tokenReader struct {
	target   any
	targetAt int64
}

func (r *tokenReader) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	for {
		field, isField := r.target.(*fieldAt)
		switch {
		case r.target == nil || dec.InputOffset() != r.targetAt:
			_, err = dec.ReadToken()
		case isField:
			err = jsonv2.UnmarshalDecode(dec, field.target, field.options)
		default:
			_, err = dec.ReadValue()
		}
		if err != nil || dec.StackDepth() == 0 {
			return err
		}
	}
}
