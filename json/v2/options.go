//go:build go1.27 && goexperiment.jsonv2

package json

import jsonv2 "encoding/json/v2"

// JoinOptions makes one option of many. Of two that set the same thing, the later holds.
func JoinOptions(srcs ...Options) Options { return jsonv2.JoinOptions(srcs...) }

// GetOption returns the value in opts of the option that setter makes, and whether it is there.
func GetOption[T any](opts Options, setter func(T) Options) (T, bool) {
	return jsonv2.GetOption(opts, setter)
}

// DefaultOptionsV2 turns off every option that encoding/json's DefaultOptionsV1 turns on.
func DefaultOptionsV2() Options { return jsonv2.DefaultOptionsV2() }

// Deterministic writes the members of a map in the order of their names.
func Deterministic(v bool) Options { return jsonv2.Deterministic(v) }

// FormatNilMapAsNull writes a nil map as null and not as {}.
func FormatNilMapAsNull(v bool) Options { return jsonv2.FormatNilMapAsNull(v) }

// FormatNilSliceAsNull writes a nil slice as null and not as [].
func FormatNilSliceAsNull(v bool) Options { return jsonv2.FormatNilSliceAsNull(v) }

// MatchCaseInsensitiveNames matches a name to a field whatever its case, dashes and underscores.
func MatchCaseInsensitiveNames(v bool) Options { return jsonv2.MatchCaseInsensitiveNames(v) }

// OmitZeroStructFields treats every field as if it were tagged omitzero.
func OmitZeroStructFields(v bool) Options { return jsonv2.OmitZeroStructFields(v) }

// RejectUnknownMembers makes it an error for a name to match no field of a struct.
func RejectUnknownMembers(v bool) Options { return jsonv2.RejectUnknownMembers(v) }

// StringifyNumbers writes and reads numbers inside JSON strings.
func StringifyNumbers(v bool) Options { return jsonv2.StringifyNumbers(v) }

// WithMarshalers has the types that v names written by its functions.
func WithMarshalers(v *Marshalers) Options { return jsonv2.WithMarshalers(v) }

// WithUnmarshalers has the types that v names read by its functions.
func WithUnmarshalers(v *Unmarshalers) Options { return jsonv2.WithUnmarshalers(v) }
