package behavior

// Options is a set of the boolean options of encoding/json/v2, under their
// standard names. Unlike the table's rows they are chosen for each call. The
// zero value is that package's default.
type Options uint32

// The options of jsontext, of encoding/json/v2, and of encoding/json.
const (
	AllowDuplicateNames Options = 1 << iota
	AllowInvalidUTF8
	CanonicalizeRawFloats
	CanonicalizeRawInts
	EscapeForHTML
	EscapeForJS
	Multiline
	PreserveRawStrings
	ReorderRawObjects
	SpaceAfterColon
	SpaceAfterComma

	Deterministic
	FormatNilMapAsNull
	FormatNilSliceAsNull
	MatchCaseInsensitiveNames
	OmitZeroStructFields
	RejectUnknownMembers
	StringifyNumbers

	CallMethodsWithLegacySemantics
	FormatByteArrayAsArray
	FormatBytesWithLegacySemantics
	FormatDurationAsNano
	MatchCaseSensitiveDelimiter
	MergeWithLegacySemantics
	OmitEmptyWithLegacySemantics
	ParseBytesWithLooseRFC4648
	ParseTimeWithLooseRFC3339
	ReportErrorsWithLegacySemantics
	StringifyWithLegacySemantics
	UnmarshalArrayFromAnyLength
)

// V1 holds the options with which encoding/json/v2 acts as encoding/json.
const V1 = AllowDuplicateNames | AllowInvalidUTF8 | EscapeForHTML | EscapeForJS | PreserveRawStrings |
	Deterministic | FormatNilMapAsNull | FormatNilSliceAsNull | MatchCaseInsensitiveNames |
	CallMethodsWithLegacySemantics | FormatByteArrayAsArray | FormatBytesWithLegacySemantics |
	FormatDurationAsNano | MatchCaseSensitiveDelimiter | MergeWithLegacySemantics |
	OmitEmptyWithLegacySemantics | ParseBytesWithLooseRFC4648 | ParseTimeWithLooseRFC3339 |
	ReportErrorsWithLegacySemantics | StringifyWithLegacySemantics | UnmarshalArrayFromAnyLength

// Has reports whether o has any of the given options.
func (o Options) Has(options Options) bool { return o&options != 0 }
