// Package text works on JSON as text, with no Go types.
//
// To say where in a document something is, use a [Tracker] while reading, or
// [PathAt] afterwards. A [Place] counts lines and characters.
//
// To read a stream, use a [LineReader] for JSON Lines, an [EventReader] for
// server-sent events, or a [Selector] for one array or object of a huge document.
// All of them keep their bytes in an [Input], and a [Feed] puts one behind a Scanner.
//
// To write a sequence of values as lines, as an array or as server-sent events,
// use a [Framer].
package text
