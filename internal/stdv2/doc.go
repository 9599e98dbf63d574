// Package stdv2 reads the options of encoding/json/v2, whose values are opaque,
// into plain data for the engine. It is empty before Go 1.27.
package stdv2
