// Package method names the methods by which a type encodes or decodes itself.
package method

// A Kind is a pair of such methods.
type Kind uint8

// The methods, in the order in which encoding/json prefers them.
const (
	None       Kind = iota
	Streaming       // MarshalJSONTo and UnmarshalJSONFrom, where there is a json/v2
	JSON            // MarshalJSON and UnmarshalJSON
	AppendText      // where there is a json/v2
	Text            // MarshalText and UnmarshalText
)
