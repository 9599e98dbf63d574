package encode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/internal/wire"
)

// A fault is the record of a failure, with what else the standard errors show.
// Nothing is written after a failure, so its place is the end of the output.
type fault struct {
	failure.Record
	site   *site         // whose code failed
	blamed reflect.Type  // for MarshalerError.Type
	value  reflect.Value // the float, time or start of a cycle
	quoted bool          // the invalid Number is under the "string" tag option
	output []byte        // the invalid output, or what was written of the value at fault
	level  int           // of that value, as far as it counts towards the depth limit
	raw    rawFault      // only with json/v2
	stream streamFault   // only with json/v2
}

// fail notes a failure of the value that would come after b, and returns b.
func (e *Encoder) fail(b []byte, f fault) []byte {
	e.fault = f
	e.fault.level = e.countedLevel()
	return b
}

func (e *Encoder) failed() bool { return e.fault.Kind != failure.None }

// refuseType returns the function for a type that has no form in JSON.
func refuseType(t reflect.Type) encodeFunc {
	return refuse(failure.Record{Kind: failure.UnsupportedType, Type: t})
}

// refuseValue returns the function for a type that cannot be written, for the given reason.
func refuseValue(t reflect.Type, reason error) encodeFunc {
	return refuse(failure.Record{Kind: failure.UnsupportedValue, Type: t, Cause: reason})
}

func refuse(record failure.Record) encodeFunc {
	return func(e *Encoder, b []byte, _ unsafe.Pointer) []byte { return e.fail(b, fault{Record: record}) }
}

// conclude ends a run that has failed or may be too deep. It returns as Encode does.
func (e *Encoder) conclude(output []byte) ([]byte, error) {
	f, checkDepth := e.fault, e.nearMaxDepth
	e.fault, e.nearMaxDepth = fault{}, false

	// encoding/json indents after it has encoded, so its errors are about compact text.
	before := output
	if e.style&Indented != 0 && !e.engine.Config.V2 {
		before = e.unindent(output, 0)
	}
	f.Offset = len(before)
	if checkDepth && (behavior.MarshalLimitsDepth || f.Kind == failure.None || f.Kind == failure.TooDeep) {
		offset, found := firstTooDeep(before, e.level)
		if found {
			f = fault{Record: failure.Record{Kind: failure.TooDeep, Offset: offset}}
		}
	}
	switch {
	case f.Kind == failure.None:
		return output, nil
	case e.engine.Config.V2:
		return e.concludeV2(before[:f.Offset], &f)
	}
	return nil, f.toStdError(before[:f.Offset])
}

// firstTooDeep returns the offset of the first bracket in output, within level others, that is past the limit.
func firstTooDeep(output []byte, level int) (offset int, found bool) {
	for span, position := range text.Values(output) {
		opens := output[span.Start] == '[' || output[span.Start] == '{'
		if opens && level+position.Depth() >= failure.MaxDepth {
			return span.Start, true
		}
	}
	return 0, false
}

// unindent returns the start of a value that stands at a level, as it would be without indentation.
// The prefix and the indent can be any text, so it goes by their lengths.
func (e *Encoder) unindent(b []byte, level int) (compact []byte) {
	inString := false
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case inString && c == '\\':
			compact = append(compact, c)
			i++
		case inString || c == '"':
			inString = inString != (c == '"')
		case c == '[' || c == '{':
			level++
		case c == ']' || c == '}':
			level--
		case c == ' ':
			continue
		case c == '\n':
			lineLevel := level
			if last := compact[len(compact)-1]; last != ',' && last != '[' && last != '{' { // a closer follows
				lineLevel--
			}
			i += e.Margin.Width(lineLevel) - len("\n")
			continue
		}
		compact = append(compact, b[i])
	}
	return compact
}

// toStdError returns encoding/json's error for f, which came after the text before.
//
// Several of that package's errors have private fields, so only it can make
// them. It is given a small stand-in that fails in the same way.
func (f *fault) toStdError(before []byte) error {
	switch f.Kind {
	case failure.UnsupportedType:
		return &json.UnsupportedTypeError{Type: f.Type}
	case failure.UnsupportedValue:
		return &json.UnsupportedValueError{Str: f.Cause.Error()}
	case failure.NonFinite:
		text := strconv.FormatFloat(f.value.Float(), 'g', -1, f.Type.Bits())
		return &json.UnsupportedValueError{Value: f.valueIf(behavior.NonFiniteErrorHasValue), Str: text}
	case failure.Cycle:
		text := "encountered a cycle via " + f.Type.String()
		return &json.UnsupportedValueError{Value: f.valueIf(behavior.CycleErrorHasValue), Str: text}
	case failure.TooDeep:
		return f.SyntaxError(append(before[:len(before):len(before)], '['))
	case failure.TimeOutOfRange:
		return f.failAs(f.value.Interface().(time.Time))
	case failure.InvalidNumber:
		return f.failAs(f.numberStandIn())
	case failure.KeyIsNoString:
		return keyIsNoStringError(before)
	case failure.InvalidOutput:
		return f.invalidOutputError()
	case failure.MarshalerFailed:
		return f.marshalerError(before)
	}
	// It is the standard package's already, for the value alone.
	if syntax, ok := errors.AsType[*json.SyntaxError](f.Cause); ok {
		syntax.Offset += int64(f.Offset)
	}
	return f.Cause
}

func (f *fault) valueIf(shown bool) reflect.Value {
	if shown {
		return f.value
	}
	return reflect.Value{}
}

// failAs returns encoding/json's error for standIn, with f's type in place of the stand-in's.
func (f *fault) failAs(standIn any) error {
	_, err := json.Marshal(standIn)
	if wrapper, ok := err.(*json.MarshalerError); ok { //nolint:errorlint // only the outermost is about the stand-in
		wrapper.Type = f.blamed
	}
	return err
}

// numberStandIn returns a value that fails as the invalid Number did.
func (f *fault) numberStandIn() any {
	if !f.quoted {
		return json.Number(f.Name)
	}
	return struct {
		N json.Number `json:",string"`
	}{json.Number(f.Name)}
}

func (f *fault) marshalerError(before []byte) error {
	switch {
	case f.site.keyOf != nil && !behavior.KeyMethodErrorIsMarshalerError:
		return fmt.Errorf("json: encoding error for type %q: %q", f.site.keyOf.String(), f.Cause.Error())
	case f.site.method == method.Streaming:
		return f.failAs(f.streamStandIn(before))
	case f.site.method == method.AppendText:
		return f.failAs(failingAppend{f.Cause})
	case f.site.method == method.Text:
		return f.failAs(failingText{f.Cause})
	}
	return f.failAs(failingJSON{err: f.Cause})
}

// invalidOutputError is for output that is not JSON, or too deep for the level where it stands.
func (f *fault) invalidOutputError() error {
	output, shift := f.output, f.Offset
	if wire.TooDeep(output, f.level) && (behavior.MarshalLimitsDepth || wire.Valid(output)) {
		output = append(bytes.Repeat([]byte{'['}, f.level), output...)
		shift -= f.level
		if !behavior.MarshalLimitsDepth { // it is indenting that fails
			return json.Unmarshal(output, new(struct{}))
		}
	}
	err := f.failAs(failingJSON{output: output})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && behavior.BadOutputOffsetIsInDocument {
		syntax.Offset += int64(shift)
	}
	return err
}

// The stand-ins for users' types.
type (
	failingJSON struct {
		output []byte
		err    error
	}
	failingText   struct{ err error }
	failingAppend struct{ err error }
)

func (f failingJSON) MarshalJSON() ([]byte, error)        { return f.output, f.err }
func (f failingText) MarshalText() ([]byte, error)        { return nil, f.err }
func (f failingAppend) AppendText([]byte) ([]byte, error) { return nil, f.err }
