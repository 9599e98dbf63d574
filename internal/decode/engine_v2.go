//go:build go1.27 && goexperiment.jsonv2

package decode

import (
	jsonv2 "encoding/json/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/stdv2"
)

// decodingFlags are the options of json/v2 that the plans depend on. The others
// matter only in values that are left to the standard package.
const decodingFlags = behavior.AllowDuplicateNames | behavior.AllowInvalidUTF8 |
	behavior.MatchCaseInsensitiveNames | behavior.RejectUnknownMembers | behavior.StringifyNumbers |
	behavior.FormatByteArrayAsArray | behavior.FormatBytesWithLegacySemantics | behavior.FormatDurationAsNano |
	behavior.MatchCaseSensitiveDelimiter | behavior.MergeWithLegacySemantics |
	behavior.StringifyWithLegacySemantics | behavior.UnmarshalArrayFromAnyLength

// defaultV2 is the Engine for a call without options.
var defaultV2 = Engine{Options: Options{V2: true, RejectDuplicates: true, RejectInvalidUTF8: true}, Config: layout.Config{V2: true}}

func newV2(flags behavior.Options, intercepted []reflect.Type) *Engine {
	e := &Engine{intercepted: intercepted}
	e.Config.V2 = true
	e.Options = Options{
		V2:                true,
		Flags:             flags,
		RejectUnknown:     flags.Has(behavior.RejectUnknownMembers),
		RejectDuplicates:  !flags.Has(behavior.AllowDuplicateNames),
		RejectInvalidUTF8: !flags.Has(behavior.AllowInvalidUTF8),
	}
	return e
}

// A typeList is the types that a list of Unmarshalers has functions for, with an
// Engine for each set of flags. Equal lists are one typeList, so a program that
// makes its Unmarshalers anew for each call still compiles its plans once.
type typeList struct {
	types   []reflect.Type
	longer  sync.Map                  // from a type to the *typeList with that added
	engines sync.Map                  // from behavior.Options to *Engine
	recent  [8]atomic.Pointer[Engine] // by a hash of their flags
}

var (
	noTypes typeList
	// knownLists holds the Unmarshalers that brisk has made. Others cannot be looked into.
	knownLists mem.WeakMap[jsonv2.Unmarshalers, knownList]
)

type knownList struct {
	*typeList
	// streaming says that a function reads from a Decoder. It may ask for its
	// place in the document, which only the standard package's own Decoder knows.
	streaming bool
}

func (l *typeList) with(t reflect.Type) *typeList {
	if slices.Contains(l.types, t) {
		return l
	}
	longer, ok := l.longer.Load(t)
	if !ok {
		longer, _ = l.longer.LoadOrStore(t, &typeList{types: append(slices.Clip(l.types), t)})
	}
	return longer.(*typeList)
}

func (l *typeList) engine(flags behavior.Options) *Engine {
	slot := &l.recent[uint32(flags)*0x9e3779b1>>29]
	if e := slot.Load(); e != nil && e.Flags == flags {
		return e
	}
	e, ok := l.engines.Load(flags)
	if !ok {
		e, _ = l.engines.LoadOrStore(flags, newV2(flags, l.types))
	}
	slot.Store(e.(*Engine))
	return e.(*Engine)
}

// NoteFunc notes that u has one function, which takes a t, and is of the kind
// [method.JSON] or [method.Streaming].
func NoteFunc(u *jsonv2.Unmarshalers, t reflect.Type, kind method.Kind) {
	knownLists.Put(u, knownList{noTypes.with(t), kind == method.Streaming})
}

// NoteJoined notes that joined has the functions of parts.
func NoteJoined(joined *jsonv2.Unmarshalers, parts []*jsonv2.Unmarshalers) {
	all := knownList{typeList: &noTypes}
	for _, part := range parts {
		if part == nil {
			continue
		}
		list, ok := knownLists.Get(part)
		if !ok {
			return
		}
		for _, t := range list.types {
			all.typeList = all.with(t)
		}
		all.streaming = all.streaming || list.streaming
	}
	if joined != nil {
		knownLists.Put(joined, all)
	}
}

// ForCall returns the Engine for a call of json/v2 with the target v, or nil if the
// whole call goes to the standard package. It does if v is no pointer, or if all the
// work is a streaming method's.
func ForCall(v any, opts []jsonv2.Options) *Engine {
	if call, ok := v.(*Call); ok {
		v = call.Target
	}
	e := &defaultV2
	pl := e.planFor(v)
	if _, p := mem.Split(v); pl == nil || p == nil || pl.fallback != nil {
		return nil
	}
	if len(opts) == 0 {
		return e
	}
	settings := stdv2.Read(opts...)
	flags := settings.Flags & decodingFlags
	switch {
	case settings.Hidden:
		return nil
	case settings.Flags.Has(behavior.ReportErrorsWithLegacySemantics):
		return classicFor(settings)
	case settings.Unmarshalers == nil && flags == 0:
		return &defaultV2
	case settings.Unmarshalers == nil:
		return noTypes.engine(flags)
	}
	list, ok := knownLists.Get(settings.Unmarshalers)
	if !ok || list.streaming && !layout.HasBriskTags(v) {
		return nil
	}
	return list.engine(flags)
}

var (
	classic       Engine
	classicStrict = Engine{Options: Options{RejectUnknown: true}}
)

// classicFor returns the Engine for settings that are encoding/json's, and else nil.
func classicFor(settings stdv2.Settings) *Engine {
	const relevant = decodingFlags&^behavior.RejectUnknownMembers | behavior.CallMethodsWithLegacySemantics |
		behavior.ParseBytesWithLooseRFC4648 | behavior.ParseTimeWithLooseRFC3339
	switch {
	case settings.Flags&relevant != behavior.V1&relevant, settings.Unmarshalers != nil, settings.FormatTags:
		return nil
	case settings.Present.Has(behavior.StringifyNumbers): // even as false, it overrides a Number's "string" tag
		return nil
	case settings.Flags.Has(behavior.RejectUnknownMembers):
		return &classicStrict
	}
	return &classic
}

// BeginV2 is Begin for an Engine from ForCall, which gave it for opts.
func (e *Engine) BeginV2(opts []jsonv2.Options) *Decoder {
	d := e.Begin()
	if e.V2 && len(opts) > 0 {
		d.coder.options = append(d.coder.options, opts...)
		d.coder.options = append(d.coder.options, stdv2.HiddenOptions().OutsideMethod) // they may be a method's
	}
	return d
}

// UnmarshalV2 is Unmarshal for an Engine from ForCall, which gave it for opts.
func (e *Engine) UnmarshalV2(data []byte, v any, memory *arena.Arena, opts []jsonv2.Options) error {
	if mayBeBare(data) && e.tryBare(data, v, memory) {
		return nil
	}
	d := e.BeginV2(opts)
	d.Arena = memory
	err := d.document(data, v)
	d.End()
	return err
}
