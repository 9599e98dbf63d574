package encode

import (
	"reflect"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/wire"
)

// Options change what is written. Each is a step away from encoding/json, so
// the zero value does as that package does.
type Options struct {
	UnsortedMaps    bool
	NilSliceAsEmpty bool
	NilMapAsEmpty   bool
	NonFiniteAsNull bool
	KeepInvalidUTF8 bool // for a caller that checks the output: no byte becomes U+FFFD
	// WholeStructs are types whose fields are all written, whatever their omitempty and omitzero say.
	WholeStructs []reflect.Type

	// The rest are for json/v2, and can be set only together with Config.V2. That
	// itself chooses v2's errors, its calling of methods, and its "string" option.

	RejectDuplicates  bool // among the keys of a map, of raw JSON or of a struct's unknown members
	RejectInvalidUTF8 bool
	KeepSeparators    bool // U+2028 and U+2029 are not escaped
	RespellRawStrings bool // the strings of raw JSON get the escapes that any other string would
	CanonicalizeRaw   bool // raw JSON may have its numbers respelled or its members sorted

	ByteArraysAsBase64 bool
	NamedBytesAsList   bool // only slices of byte itself are base64
	RefuseDurations    bool // a time.Duration is an error
	QuoteNumbers       bool

	OmitEmptyJSON bool // omitempty leaves out null, "", [] and {}, whatever Go value made them
	OmitAllZeros  bool // every field has omitzero
}

// escaping returns how strings are written.
func (o *Options) escaping(style Style) wire.Escaping {
	escaping := wire.HTML
	if style&NoHTMLEscape != 0 {
		escaping = wire.Plain
	}
	escaping.KeepSeparators = o.KeepSeparators
	if o.KeepInvalidUTF8 {
		escaping.Invalid = ""
	}
	return escaping
}

// rawRules returns how the JSON that methods make is checked and escaped.
func (o *Options) rawRules(style Style) wire.RawRules {
	rules := wire.RawRules{RejectDuplicates: o.RejectDuplicates, RejectInvalidUTF8: o.RejectInvalidUTF8}
	if o.RespellRawStrings {
		rules.RejectInvalidUTF8 = true // so that the standard package replaces it
	}
	switch html := style&NoHTMLEscape == 0; {
	case html && o.KeepSeparators:
		rules.Escaping = &wire.TagsOnly
	case html:
		rules.Escaping = &wire.Tags
	case behavior.RawSeparatorsAreAlwaysEscaped && !o.KeepSeparators:
		rules.Escaping = &wire.Separators
	}
	return rules
}
