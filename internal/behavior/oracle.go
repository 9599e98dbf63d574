package behavior

// Rows that only the differential tests ask for. They say where the standard
// library has no one right answer, or one that brisk does not copy.
const (
	// IndentSpoilsTrailingSpace says that Indent, given a prefix or indent that is
	// not blank, overwrites the input's trailing spaces with it, and may never
	// return if the indent is empty.
	IndentSpoilsTrailingSpace = current&onV2 != 0

	// PassingEOFSplitsNumber says that a Decoder takes io.EOF for the end of a
	// number and then reads on, so that it cuts the number in two if the reader
	// has more after all.
	PassingEOFSplitsNumber = current&onV2 != 0

	// UnsupportedTypeLosesPlace says that Unmarshal does not pass over the value for
	// a channel, function or complex number. It then misreads what follows, and in a
	// list of them it never returns.
	UnsupportedTypeLosesPlace = current&go126v2 != 0

	// PlaceAfterSyntaxErrorIsDefined says that a Decoder stays at a known place
	// after a syntax error. Otherwise how much it has consumed is an accident.
	PlaceAfterSyntaxErrorIsDefined = current&onV2 != 0

	// ErrorFieldsAreMatched says that brisk's errors have the standard ones' fields
	// and causes, and not only their types.
	ErrorFieldsAreMatched = current&onV2 != 0
)
