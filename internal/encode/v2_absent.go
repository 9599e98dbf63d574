//go:build !(go1.27 && goexperiment.jsonv2)

package encode

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/text"
)

// Before Go 1.27 brisk has no json/v2, so no Engine has its rules or Funcs.
// With GOEXPERIMENT=jsonv2, Go 1.26 has streaming methods and a draft of the
// tag options. Values with those are left to its encoding/json.

type (
	streaming   struct{ streams bool }
	streamFault struct{} //nolint:unused // stands in for the one with json/v2
	rawFault    struct{} //nolint:unused // likewise
)

func (*Encoder) endStreaming()                                    {}
func (*Encoder) concludeV2([]byte, *fault) ([]byte, error)        { panic("no json/v2") }
func (*Encoder) appendRawByStandard([]byte, *site, []byte) []byte { panic("no json/v2") }
func (*compiler) funcConversion(variant, int) encodeFunc          { panic("no json/v2") }
func (*fault) streamStandIn([]byte) any                           { panic("no json/v2") }

// keyIsNoStringError returns the experiment's error for a key that would follow before.
func keyIsNoStringError(before []byte) error {
	message := "jsontext: object member name must be a string"
	if pointer := text.PointerAt(before, len(before)); pointer != "" {
		message += fmt.Sprintf(" within %q", pointer)
	}
	return &json.UnsupportedValueError{Str: fmt.Sprintf("%s after offset %d", message, len(before))}
}

func (s *site) streamingConversion() encodeFunc { return leaveToStandard(s.next.variant) }

func (e *Encoder) appendStreamedNil(b []byte, _ *site, receiver any) []byte {
	return e.appendByStandard(b, receiver, false)
}

func (e *Encoder) appendByStandard(b []byte, v any, _ bool) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(e.style&NoHTMLEscape == 0)
	if err := enc.Encode(v); err != nil {
		return e.fail(b, fault{Record: failure.Record{Kind: failure.Reported, Cause: err}})
	}
	value := bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	e.noteDepth(value)
	return e.indentFrom(append(b, value...), len(b))
}
