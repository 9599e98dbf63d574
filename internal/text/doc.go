// Package text works on JSON as text, with no Go types.
//
// To say where in a document something is, use a [Tracker] while reading, or
// [PathAt] afterwards. A [Place] counts lines and characters.
//
// To write a sequence of values as lines, as an array or as server-sent events,
// use a [Framer].
package text
