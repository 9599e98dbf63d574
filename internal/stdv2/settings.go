//go:build go1.27 && goexperiment.jsonv2

package stdv2

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"

	"github.com/briskgo/brisk/internal/behavior"
)

// Settings are what a list of options comes to.
type Settings struct {
	// Flags are the boolean options that are on. Present are those that were
	// given at all, which matters where Multiline supplies defaults.
	Flags, Present behavior.Options

	Indent, Prefix       string
	HasIndent, HasPrefix bool

	Marshalers                     *jsonv2.Marshalers
	Unmarshalers                   *jsonv2.Unmarshalers
	hasMarshalers, hasUnmarshalers bool

	// FormatTags says that the experimental option for format tags is on.
	FormatTags bool

	// Hidden says that there is an option which has no public name, such as a
	// field's "string" tag in the options of a coder within a method. Only the
	// standard package can serve such a call.
	Hidden bool
}

// Read returns the settings of opts. A later option overrides an earlier one.
func Read(opts ...jsonv2.Options) (s Settings) {
	for _, option := range opts {
		s.Add(option)
	}
	return s
}

// Add lets one more option, or a joined set, override s.
func (s *Settings) Add(option jsonv2.Options) {
	if option == nil {
		return
	}
	later := recall(option)
	s.Flags = s.Flags&^later.Present | later.Flags
	s.Present |= later.Present
	s.Hidden = s.Hidden || later.Hidden
	s.FormatTags = s.FormatTags || later.FormatTags
	if later.HasIndent {
		s.Indent, s.HasIndent = later.Indent, true
	}
	if later.HasPrefix {
		s.Prefix, s.HasPrefix = later.Prefix, true
	}
	if later.hasMarshalers {
		s.Marshalers, s.hasMarshalers = later.Marshalers, true
	}
	if later.hasUnmarshalers {
		s.Unmarshalers, s.hasUnmarshalers = later.Unmarshalers, true
	}
}

// A setter makes a boolean option, and names it for GetOption.
type setter struct {
	flag behavior.Options
	set  func(bool) jsonv2.Options
}

var setters = [...]setter{
	{behavior.AllowDuplicateNames, jsontext.AllowDuplicateNames},
	{behavior.AllowInvalidUTF8, jsontext.AllowInvalidUTF8},
	{behavior.CanonicalizeRawFloats, jsontext.CanonicalizeRawFloats},
	{behavior.CanonicalizeRawInts, jsontext.CanonicalizeRawInts},
	{behavior.EscapeForHTML, jsontext.EscapeForHTML},
	{behavior.EscapeForJS, jsontext.EscapeForJS},
	{behavior.Multiline, jsontext.Multiline},
	{behavior.PreserveRawStrings, jsontext.PreserveRawStrings},
	{behavior.ReorderRawObjects, jsontext.ReorderRawObjects},
	{behavior.SpaceAfterColon, jsontext.SpaceAfterColon},
	{behavior.SpaceAfterComma, jsontext.SpaceAfterComma},
	{behavior.Deterministic, jsonv2.Deterministic},
	{behavior.FormatNilMapAsNull, jsonv2.FormatNilMapAsNull},
	{behavior.FormatNilSliceAsNull, jsonv2.FormatNilSliceAsNull},
	{behavior.MatchCaseInsensitiveNames, jsonv2.MatchCaseInsensitiveNames},
	{behavior.OmitZeroStructFields, jsonv2.OmitZeroStructFields},
	{behavior.RejectUnknownMembers, jsonv2.RejectUnknownMembers},
	{behavior.StringifyNumbers, jsonv2.StringifyNumbers},
	{behavior.CallMethodsWithLegacySemantics, jsonv1.CallMethodsWithLegacySemantics},
	{behavior.FormatByteArrayAsArray, jsonv1.FormatByteArrayAsArray},
	{behavior.FormatBytesWithLegacySemantics, jsonv1.FormatBytesWithLegacySemantics},
	{behavior.FormatDurationAsNano, jsonv1.FormatDurationAsNano},
	{behavior.MatchCaseSensitiveDelimiter, jsonv1.MatchCaseSensitiveDelimiter},
	{behavior.MergeWithLegacySemantics, jsonv1.MergeWithLegacySemantics},
	{behavior.OmitEmptyWithLegacySemantics, jsonv1.OmitEmptyWithLegacySemantics},
	{behavior.ParseBytesWithLooseRFC4648, jsonv1.ParseBytesWithLooseRFC4648},
	{behavior.ParseTimeWithLooseRFC3339, jsonv1.ParseTimeWithLooseRFC3339},
	{behavior.ReportErrorsWithLegacySemantics, jsonv1.ReportErrorsWithLegacySemantics},
	{behavior.StringifyWithLegacySemantics, jsonv1.StringifyWithLegacySemantics},
	{behavior.UnmarshalArrayFromAnyLength, jsonv1.UnmarshalArrayFromAnyLength},
}

// Join is the reverse of Read: it returns the options that turn on flags.
func Join(flags behavior.Options) jsonv2.Options {
	var opts []jsonv2.Options
	for _, s := range setters {
		if flags.Has(s.flag) {
			opts = append(opts, s.set(true))
		}
	}
	return jsonv2.JoinOptions(opts...)
}

// ask reads a joined set of options, by asking it for each option in turn.
func ask(joined jsonv2.Options) (s Settings) {
	for _, setter := range setters {
		on, present := jsonv2.GetOption(joined, setter.set)
		if present {
			s.Present |= setter.flag
		}
		if on {
			s.Flags |= setter.flag
		}
	}
	s.Indent, s.HasIndent = jsonv2.GetOption(joined, jsontext.WithIndent)
	s.Prefix, s.HasPrefix = jsonv2.GetOption(joined, jsontext.WithIndentPrefix)
	s.Marshalers, s.hasMarshalers = jsonv2.GetOption(joined, jsonv2.WithMarshalers)
	s.Unmarshalers, s.hasUnmarshalers = jsonv2.GetOption(joined, jsonv2.WithUnmarshalers)
	plain := jsonv2.JoinOptions(joined, jsonv2.StringifyNumbers(false), jsonv2.WithUnmarshalers(new(jsonv2.Unmarshalers)))
	s.Hidden = hasHidden(plain)
	s.FormatTags = jsonv2.Unmarshal([]byte("{}"), new(formatted), plain) == nil
	return s
}

// A formatted is an error unless format tags are on.
type formatted struct {
	Bytes []byte `json:",format:hex"`
}

// hasHidden looks for the options that have no public name, by their effects:
// a field's tags, which make a plain number an error, and a Decoder's UseNumber.
func hasHidden(plain jsonv2.Options) bool {
	if jsonv2.Unmarshal([]byte("1"), new(int), plain) != nil {
		return true
	}
	var number any
	err := jsonv2.Unmarshal([]byte("1"), &number, plain)
	return err != nil || number != 1.0
}
