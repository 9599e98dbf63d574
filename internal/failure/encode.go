package failure

// The failures that only encoding has. It also has TooDeep, InvalidUTF8 and DuplicateKey.
const (
	UnsupportedType  Kind = iota + 128 // Type has no form in JSON
	UnsupportedValue                   // Cause says why this value of Type has none
	NonFinite                          // a float is NaN or infinite
	Cycle                              // a pointer, slice or map of Type leads to itself
	TimeOutOfRange                     // RFC 3339 has no room for a time's year or zone
	InvalidNumber                      // a json.Number holds Name, which is no number
	KeyIsNoString                      // a map's key does not become a JSON string
	MarshalerFailed                    // a method or function for Type returned Cause
	InvalidOutput                      // what it returned is not acceptable JSON
	Reported                           // Cause is an error of json/v2 that lacks only the place of its value
)
