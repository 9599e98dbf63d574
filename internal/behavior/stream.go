package behavior

// The corners of a Decoder.
const (
	// PeekingConsumes says that white space and a delimiter count as read once
	// a call has passed over them, even if it then fails or only looks ahead.
	// Otherwise they are read together with the token that follows.
	PeekingConsumes = current&go126 != 0

	// DecodeReadsKeys lets Decode read the key of a member, and the comma before it.
	DecodeReadsKeys = current&onV2 != 0

	// DecodeErrorsEndStream says that once Decode has failed to read a value,
	// each later Decode and Token gives that error, while one from Token is never
	// kept. Otherwise the error that is kept is one from within a value, whichever
	// call met it, and Token still reads brackets after it.
	DecodeErrorsEndStream = current&onV2 != 0

	// MoreChecksSyntax has More look at the token after a delimiter, and keep what
	// is wrong there for the next call. Otherwise it looks at one byte.
	MoreChecksSyntax = current&onV2 != 0

	// OpenTokensCountAsDepth counts the brackets that Token has read against the
	// limit on nesting.
	OpenTokensCountAsDepth = current&onV2 != 0

	// ScalarNeedsNextByte says that a string or keyword is whole only once the
	// next byte, or the end of the input, has come.
	ScalarNeedsNextByte = current&go126 != 0

	// TokenClampsNumbers has Token give the largest float64 for a number beyond
	// it, and no error.
	TokenClampsNumbers = current&go126v2 != 0

	// ReadErrorsBecomeSyntaxErrors says that a reader's error within a value
	// mostly comes back as the text of a SyntaxError.
	ReadErrorsBecomeSyntaxErrors = current&go126v2 != 0

	// OffsetPassesDelimiterAtEOF has InputOffset count a last comma or colon as
	// read once Token has given io.EOF after it.
	OffsetPassesDelimiterAtEOF = current&(go127|go128) != 0

	// An error that a reader returns together with bytes is reported when more
	// bytes are needed, if that is within the same call (LateErrorLastsForCall)
	// or at any time (LateErrorLasts, which leaves out io.EOF). With neither, it
	// is dropped, and the reader is trusted to repeat it.
	LateErrorLastsForCall = current&go126 != 0
	LateErrorLasts        = current&go128 != 0
)
