package behavior

// The rows about what Marshal writes.
const (
	// MarshalLimitsDepth makes it an error to write more than 10,000 levels.
	// Without it only indenting has that limit, and applies it after encoding.
	MarshalLimitsDepth = current&onV2 != 0

	// RawSeparatorsAreAlwaysEscaped escapes U+2028 and U+2029 in the output of
	// MarshalJSON even when HTML is not escaped.
	RawSeparatorsAreAlwaysEscaped = current&onV2 != 0

	// AnyKeyTypeIsTried accepts every map type, and fails only at a key that does
	// not become a string. So floats, pointers and interfaces can be keys.
	// Without it the type is refused, even if the map is nil.
	AnyKeyTypeIsTried = current&onV2 != 0

	// TextKeysSortAsWritten sorts keys that come from methods after their invalid
	// UTF-8 has been replaced, and not before.
	TextKeysSortAsWritten = current&onV2 != 0

	// StringKeysUseMethods lets a key of kind string be written by its MarshalText.
	StringKeysUseMethods = current&go126v2 != 0

	// PointedToStringKeysUseMethods does so for a string that a key points to.
	PointedToStringKeysUseMethods = current&(go126v2|go128) != 0

	// InterfacesDispatchOnValue picks the method for a value in an interface by
	// the value's own type. Without it the interface's method is called, even
	// where the value has one that ranks higher.
	InterfacesDispatchOnValue = current&onV2 != 0
)

// The rows about Marshal's errors.
const (
	// MarshalerErrorNamesPointer makes MarshalerError.Type a pointer for every value.
	MarshalerErrorNamesPointer = current&(go126v2|go127) != 0

	// MarshalerErrorNamesAddressable makes it a pointer for values that are
	// addressable. With neither row it is one only for a value behind a pointer.
	MarshalerErrorNamesAddressable = current&go128 != 0

	// BadOutputOffsetIsInDocument counts the offset of a syntax error in a
	// method's output from the start of the document, and not of that output.
	BadOutputOffsetIsInDocument = current&onV2 != 0

	// KeyMethodErrorIsMarshalerError reports a key's failed MarshalText as any
	// other failed method. Without it the error is plain text that names the map.
	KeyMethodErrorIsMarshalerError = current&onV2 != 0

	// NonFiniteErrorHasValue fills UnsupportedValueError.Value for NaN and the infinities.
	NonFiniteErrorHasValue = current&go126v2 == 0

	// CycleErrorHasValue fills UnsupportedValueError.Value for a cycle.
	CycleErrorHasValue = current&(go126|go128) != 0
)
