//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	stdv1 "encoding/json"
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// An Option is one of version 2, of jsontext or of version 1, which each library can be given.
type Option struct {
	name string
	make func(*libraryV2) stdv2.Options
}

// Options is the list that is passed to a call.
type Options []Option

// With describes an option that is the same for both libraries.
func With(name string, option stdv2.Options) Option {
	return Option{name, func(*libraryV2) stdv2.Options { return option }}
}

func (o Options) of(lib *libraryV2) []stdv2.Options {
	made := make([]stdv2.Options, len(o))
	for i, option := range o {
		made[i] = option.make(lib)
	}
	return made
}

func (o Options) String() string {
	names := make([]string, len(o))
	for i, option := range o {
		names[i] = option.name
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// isSet reports whether the list turns on an option.
func (o Options) isSet(option func(bool) stdv2.Options) bool {
	on, _ := stdv2.GetOption(stdv2.JoinOptions(o.of(oracleV2)...), option)
	return on
}

type switches = []func(bool) stdv2.Options

var (
	// semanticSwitches are the options that methods pass on when they call back.
	semanticSwitches = switches{
		stdv2.StringifyNumbers, stdv2.Deterministic, stdv2.FormatNilSliceAsNull, stdv2.FormatNilMapAsNull,
		stdv2.OmitZeroStructFields, stdv2.MatchCaseInsensitiveNames, stdv2.RejectUnknownMembers,
	}
	textSwitches = switches{
		jsontext.AllowDuplicateNames, jsontext.AllowInvalidUTF8, jsontext.EscapeForHTML, jsontext.EscapeForJS,
		jsontext.PreserveRawStrings, jsontext.CanonicalizeRawInts, jsontext.CanonicalizeRawFloats, jsontext.ReorderRawObjects,
		jsontext.SpaceAfterColon, jsontext.SpaceAfterComma, jsontext.Multiline,
	}
	legacySwitches = switches{
		stdv1.CallMethodsWithLegacySemantics, stdv1.FormatByteArrayAsArray, stdv1.FormatBytesWithLegacySemantics,
		stdv1.FormatDurationAsNano, stdv1.MatchCaseSensitiveDelimiter, stdv1.MergeWithLegacySemantics,
		stdv1.OmitEmptyWithLegacySemantics, stdv1.ParseBytesWithLooseRFC4648, stdv1.ParseTimeWithLooseRFC3339,
		stdv1.ReportErrorsWithLegacySemantics, stdv1.StringifyWithLegacySemantics, stdv1.UnmarshalArrayFromAnyLength,
	}
)

// formatTags turns on the "format" tag option. The standard package knows it by its method.
type formatTags struct{ stdv2.Options }

func (formatTags) ExperimentalSupportFormatTag() bool { return true }

// Options draws a list for a value of type t. A third are empty, and most others short.
func (g *Gen) Options(t reflect.Type) Options {
	var list Options
	if g.oneIn(10) {
		list = append(list, With("DefaultOptionsV1()", stdv1.DefaultOptionsV1()))
	}
	for range pick(g, 0, 0, 0, 1, 1, 1, 2, 3, 6, 12) {
		list = append(list, g.option())
	}
	if strings.Contains(t.String(), "format:") && !g.oneIn(10) {
		list = append(list, With("ExperimentalSupportFormatTag(true)", formatTags{}))
	}
	if len(list) > 1 && g.oneIn(4) {
		parts := list
		join := func(lib *libraryV2) stdv2.Options { return stdv2.JoinOptions(parts.of(lib)...) }
		return Options{{"JoinOptions" + parts.String(), join}}
	}
	return list
}

func (g *Gen) option() Option {
	switch g.below(20) {
	case 0:
		indent := pick(g, "", " ", "\t", "    ")
		return With(fmt.Sprintf("WithIndent(%q)", indent), jsontext.WithIndent(indent))
	case 1:
		prefix := pick(g, "", " ", "\t\t")
		return pick(g, With(fmt.Sprintf("WithIndentPrefix(%q)", prefix), jsontext.WithIndentPrefix(prefix)),
			With("DefaultOptionsV2()", stdv2.DefaultOptionsV2()), With("nil", nil),
			With("WithMarshalers(nil)", stdv2.WithMarshalers(nil)), With("WithUnmarshalers(nil)", stdv2.WithUnmarshalers(nil)))
	case 2, 3:
		return g.functions()
	}
	option, on := pick(g, pick(g, semanticSwitches, semanticSwitches, textSwitches, legacySwitches)...), !g.oneIn(5)
	name := runtime.FuncForPC(reflect.ValueOf(option).Pointer()).Name()
	return With(fmt.Sprintf("%s(%v)", name[strings.LastIndexByte(name, '.')+1:], on), option(on))
}

// functions draws lists of Marshalers and Unmarshalers. Now and then brisk is
// given lists that the standard package made, into which it cannot see.
func (g *Gen) functions() Option {
	out, in := g.rand.Perm(len(marshalerNames))[:1+g.below(3)], g.rand.Perm(len(unmarshalerNames))[:1+g.below(3)]
	foreign := g.oneIn(5)
	name := fmt.Sprintf("WithMarshalers%v WithUnmarshalers%v", choose(marshalerNames, out), choose(unmarshalerNames, in))
	if foreign {
		name += " of the standard package"
	}
	return Option{name, func(lib *libraryV2) stdv2.Options {
		if foreign {
			lib = oracleV2
		}
		return stdv2.JoinOptions(
			stdv2.WithMarshalers(lib.joinMarshalers(choose(lib.marshalers, out)...)),
			stdv2.WithUnmarshalers(lib.joinUnmarshalers(choose(lib.unmarshalers, in)...)))
	}}
}

func choose[T any](from []T, indexes []int) (chosen []T) {
	for _, i := range indexes {
		chosen = append(chosen, from[i])
	}
	return chosen
}

// shrinkOptions drops from *options each that check does not need in order to fail.
func shrinkOptions(options *Options, check func() error) {
	if check() == nil {
		return
	}
	for i := len(*options) - 1; i >= 0; i-- {
		all := *options
		*options = slices.Concat(all[:i], all[i+1:])
		if check() == nil {
			*options = all
		}
	}
}
