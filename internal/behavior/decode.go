package behavior

// The rows for what Unmarshal accepts and stores.
const (
	// SomeErrorsAbort ends decoding at once after an error from a method, and
	// after a few others. Otherwise it goes on, as it does after a type error.
	SomeErrorsAbort = current&go126 != 0

	// TargetCheckedFirst refuses a target that is no pointer before it looks at the syntax.
	TargetCheckedFirst = current&onV2 != 0

	// SomeMethodsOutOfReach ignores the methods of a struct type without a name,
	// of an unexported embedded field, and behind a named pointer type.
	SomeMethodsOutOfReach = current&go126 != 0

	// ClassicStringOption reads the text inside a field with the "string"
	// option as a literal of its own, even for a type with methods.
	ClassicStringOption = current&go126 != 0

	// NullKeyIsZero takes the key "null" for the number 0.
	NullKeyIsZero = current&(go126v2|go127) != 0

	// ValueBeforeKey decodes a map's value before its key, so its errors come first.
	ValueBeforeKey = current&go126 != 0

	// KeyPrefersText calls a key's UnmarshalText even if it also has UnmarshalJSON.
	KeyPrefersText = current&onV2 != 0

	// KeyTypeCheckedFirst refuses even an empty object for a map whose keys are
	// not strings, integers or types with UnmarshalText.
	KeyTypeCheckedFirst = current&go126 != 0

	// NullClearsTextLists makes a map or slice that has UnmarshalText nil for null.
	NullClearsTextLists = current&go126 != 0

	// TimeIsText reads a time.Time as a string with escapes, and not by its UnmarshalJSON.
	TimeIsText = current&onV2 != 0

	// Base64ReusesCapacity decodes base64 over what a []byte holds.
	Base64ReusesCapacity = current&onV2 != 0

	// FailureClearsInterface replaces what an interface held even if the new value is refused.
	FailureClearsInterface = current&onV2 != 0

	// HugeFloatIsClamped stores the largest float of its sign for a number that is out of range.
	HugeFloatIsClamped = current&go126v2 != 0
)

// The rows for the errors of Unmarshal.
const (
	// TypeErrorsForAll reports bad base64, a bad Number and an embedded pointer
	// that cannot be set as an UnmarshalTypeError. Otherwise each has an error of its own.
	TypeErrorsForAll = current&onV2 != 0

	// TypeErrorAtStart gives an UnmarshalTypeError the offset of its value's
	// first byte. Otherwise it has that after the value, or after its opening bracket.
	TypeErrorAtStart = current&go126v2 != 0

	// FieldFromInput fills an UnmarshalTypeError's Field with the input's keys and
	// indexes, and its Struct with the target's name. Otherwise Field has only
	// the names of struct fields, and Struct is the innermost struct.
	FieldFromInput = current&onV2 != 0
)
