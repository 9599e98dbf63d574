package behavior

// The rows for struct tags and methods.
const (
	// HasV2 says that encoding/json is built on encoding/json/v2, so it knows
	// that package's methods, tag options and rules for embedding.
	HasV2 = current&onV2 != 0

	// NameEndsAtQuote takes a for the name in the tag `json:"a'b"`. Otherwise such a tag gives no name.
	NameEndsAtQuote = current&(go126v2|go127) != 0

	// DraftTags knows the tag options inline, unknown and format, and names in
	// single quotes. Later releases have only the first, and call it embed.
	DraftTags = current&go126v2 != 0

	// StringTagOnAnyType lets the "string" option reach a field of any type,
	// whose methods can see it. Otherwise it counts only on scalars and pointers to them.
	StringTagOnAnyType = current&(go127|go128) != 0

	// ShallowFieldFoldsFirst gives a key that matches several fields but for its
	// case to the shallowest of them. Otherwise the first declared has it.
	ShallowFieldFoldsFirst = current&onV2 != 0
)
