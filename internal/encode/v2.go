//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/stdv2"
)

// This file ties the engine to json/v2's options, and hands rare values to that package.

// BeginV2 returns an Encoder for a call of json/v2 with the value v, or nil if the
// standard package has to serve the call.
func BeginV2(v any, opts []jsonv2.Options) *Encoder {
	if len(opts) == 0 {
		g := defaultEngine.Load()
		if g == nil {
			g = engineFor(engineKey{})
			defaultEngine.Store(g)
		}
		return g.Begin(NoHTMLEscape)
	}
	for i := range choices {
		if known := choices[i].Load(); known != nil && slices.Equal(known.options, opts) {
			e := known.engine.Begin(known.style)
			e.streams, e.options = true, append(e.options, opts...)
			return e
		}
	}
	return beginByReading(v, opts)
}

// A choice is what a list of plain options comes to. Programs use a few such
// lists over and over, and reading one takes longer than a small value does.
type choice struct {
	options []jsonv2.Options
	engine  *Engine
	style   Style
}

// choices fills up once. Replacing entries would have cores write to it all the time.
var choices [8]atomic.Pointer[choice]

// remember adds a choice, if there is room and its options are all booleans,
// which are comparable and never change.
func remember(opts []jsonv2.Options, g *Engine, style Style) {
	for _, option := range opts {
		if mem.TypeOf(option) != mem.TypeOf(jsonv2.Deterministic(true)) {
			return
		}
	}
	for i := range choices {
		if choices[i].Load() == nil {
			choices[i].CompareAndSwap(nil, &choice{append([]jsonv2.Options(nil), opts...), g, style})
			return
		}
	}
}

func beginByReading(v any, opts []jsonv2.Options) *Encoder {
	s := stdv2.Read(opts...)
	style, ok := styleFor(&s)
	if !ok || s.Hidden {
		return nil
	}
	list := noFuncs
	if s.Marshalers != nil {
		list, ok = funcLists.Get(s.Marshalers)
		if !ok {
			return nil
		}
	}
	// A function that streams may ask where in the document it is, which only the standard
	// package's own encoder can say. That package would ignore brisk tags, though.
	if slices.ContainsFunc(list.funcs, Func.streams) && !layout.HasBriskTags(v) {
		return nil
	}

	// The rules of encoding/json are taken only all together.
	const legacy = behavior.CallMethodsWithLegacySemantics | behavior.ReportErrorsWithLegacySemantics | behavior.StringifyWithLegacySemantics
	const free = behavior.Deterministic | behavior.FormatNilMapAsNull | behavior.FormatNilSliceAsNull
	flags := s.Flags & engineFlags
	// A Number ignores its "string" tag if StringifyNumbers is given as false.
	unusual := style&Indented != 0 || s.Marshalers != nil || s.Present.Has(behavior.StringifyNumbers)
	if flags.Has(legacy) && (flags&^free != behavior.V1&engineFlags&^free || unusual) {
		return nil
	}

	e := engineFor(engineKey{flags, list.signature}).Begin(style)
	e.streams, e.options, e.funcs = true, append(e.options, opts...), list.funcs
	if style&Indented != 0 {
		if !s.HasIndent {
			s.Indent = "\t"
		}
		e.Margin.Reset(s.Prefix, s.Indent)
	} else {
		remember(opts, e.engine, style)
	}
	return e
}

// styleFor returns the Style for s. The engine has two layouts: no white space,
// and lines with a space after each colon.
func styleFor(s *stdv2.Settings) (style Style, ok bool) {
	if !s.Flags.Has(behavior.EscapeForHTML) {
		style |= NoHTMLEscape
	}
	multiline := s.Flags.Has(behavior.Multiline)
	if multiline {
		style |= Indented
	}
	colonIsUsual := !s.Present.Has(behavior.SpaceAfterColon) || s.Flags.Has(behavior.SpaceAfterColon) == multiline
	return style, colonIsUsual && !s.Flags.Has(behavior.SpaceAfterComma)
}

// engineFlags are the options that matter to marshaling and are not part of the Style.
const engineFlags = behavior.AllowDuplicateNames | behavior.AllowInvalidUTF8 | behavior.EscapeForJS |
	behavior.PreserveRawStrings | behavior.CanonicalizeRawFloats | behavior.CanonicalizeRawInts | behavior.ReorderRawObjects |
	behavior.Deterministic | behavior.FormatNilMapAsNull | behavior.FormatNilSliceAsNull |
	behavior.OmitZeroStructFields | behavior.StringifyNumbers |
	behavior.CallMethodsWithLegacySemantics | behavior.ReportErrorsWithLegacySemantics | behavior.StringifyWithLegacySemantics |
	behavior.FormatByteArrayAsArray | behavior.FormatBytesWithLegacySemantics | behavior.FormatDurationAsNano |
	behavior.OmitEmptyWithLegacySemantics

// An engineKey holds all that the programs for a call depend on.
type engineKey struct {
	flags     behavior.Options
	signature *signature
}

var (
	engines   atomic.Pointer[map[engineKey]*Engine] // copied for each change
	enginesMu sync.Mutex

	defaultEngine atomic.Pointer[Engine] // that of calls without options
)

func engineFor(key engineKey) *Engine {
	if known := engines.Load(); known != nil {
		if g := (*known)[key]; g != nil {
			return g
		}
	}
	enginesMu.Lock()
	defer enginesMu.Unlock()
	all := map[engineKey]*Engine{key: newEngine(key)}
	if known := engines.Load(); known != nil {
		maps.Copy(all, *known)
	}
	engines.Store(&all)
	return all[key]
}

func newEngine(key engineKey) *Engine {
	has := key.flags.Has
	g := &Engine{viaV2: true, funcParams: key.signature.types()}
	g.Config.V2 = !has(behavior.ReportErrorsWithLegacySemantics)
	g.Options = Options{
		UnsortedMaps:       !has(behavior.Deterministic),
		NilSliceAsEmpty:    !has(behavior.FormatNilSliceAsNull),
		NilMapAsEmpty:      !has(behavior.FormatNilMapAsNull),
		RejectDuplicates:   !has(behavior.AllowDuplicateNames),
		RejectInvalidUTF8:  !has(behavior.AllowInvalidUTF8),
		KeepSeparators:     !has(behavior.EscapeForJS),
		RespellRawStrings:  !has(behavior.PreserveRawStrings),
		CanonicalizeRaw:    has(behavior.CanonicalizeRawFloats | behavior.CanonicalizeRawInts | behavior.ReorderRawObjects),
		ByteArraysAsBase64: !has(behavior.FormatByteArrayAsArray),
		NamedBytesAsList:   !has(behavior.FormatBytesWithLegacySemantics),
		RefuseDurations:    !has(behavior.FormatDurationAsNano),
		QuoteNumbers:       has(behavior.StringifyNumbers),
		OmitEmptyJSON:      !has(behavior.OmitEmptyWithLegacySemantics),
		OmitAllZeros:       has(behavior.OmitZeroStructFields),
	}
	return g
}

// isMultiline reports whether the call has json/v2's option of that name. The
// indenting of encoding/json is another matter: methods know nothing of it.
func (e *Encoder) isMultiline() bool { return e.style&Indented != 0 && e.engine.Config.V2 }

// appendOptions appends the standard options that amount to the settings of e's call.
func (e *Encoder) appendOptions(options []jsonv2.Options) []jsonv2.Options {
	if e.engine.Config.V2 || len(e.options) > 0 {
		options = append(options, e.options...)
		if e.isMultiline() { // so that a value is laid out for the level where it stands
			prefix, indent := e.Margin.Parts()
			options = append(options, jsontext.WithIndentPrefix(strings.Clone(prefix)+strings.Repeat(indent, e.level)))
		}
		return options
	}
	options = append(options, json.DefaultOptionsV1())
	if e.style&NoHTMLEscape != 0 {
		options = append(options, jsontext.EscapeForHTML(false))
	}
	if e.engine.UnsortedMaps {
		options = append(options, jsonv2.Deterministic(false))
	}
	if e.engine.NilSliceAsEmpty {
		options = append(options, jsonv2.FormatNilSliceAsNull(false))
	}
	if e.engine.NilMapAsEmpty {
		options = append(options, jsonv2.FormatNilMapAsNull(false))
	}
	return options
}

// appendRawByStandard is appendRaw for JSON that is invalid, or must be spelled anew.
func (e *Encoder) appendRawByStandard(b []byte, s *site, raw []byte) []byte {
	if raw == nil {
		raw = []byte{} // a nil Value stands for null
	}
	b = e.marshalByStandard(b, jsontext.Value(raw), jsonv2.WithMarshalers(nil))
	if err, ok := e.fault.Cause.(*jsonv2.SemanticError); ok { //nolint:errorlint // never wrapped
		err.GoType = s.named
		_, firstErr := jsontext.NewDecoder(bytes.NewReader(raw), e.appendOptions(nil)...).ReadValue()
		first := jsontext.Value(raw).Kind()
		e.fault.raw = rawFault{afterValue: firstErr == nil, isCloser: first == jsontext.KindEndArray || first == jsontext.KindEndObject}
	}
	return b
}

// appendByStandard has json/v2 write v, perhaps under the "string" tag option.
func (e *Encoder) appendByStandard(b []byte, v any, quoted bool) []byte {
	if quoted {
		return e.marshalByStandard(b, v, stdv2.HiddenOptions().StringTag)
	}
	return e.marshalByStandard(b, v, nil)
}

// marshalByStandard writes v by json/v2's Marshal, with the call's options and one more.
func (e *Encoder) marshalByStandard(b []byte, v any, extra jsonv2.Options) []byte {
	options := append(e.appendOptions(nil), extra)
	out, err := jsonv2.Marshal(v, options...)
	if err != nil {
		return e.fail(b, fault{Record: failure.Record{Kind: failure.Reported, Cause: err}, output: out})
	}
	e.noteDepth(out)
	return append(e.reserve(b, len(out)), out...)
}
