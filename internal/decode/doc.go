// Package decode reads JSON into Go values.
//
// # The way of a value
//
// [Engine.Unmarshal] takes a [Decoder] from a pool and calls [Decoder.Value]
// (value.go). That looks up the plan for the target's type, which is compiled
// once (compile.go): a function that decodes the type, and what that needs to
// know. The function takes the address of its target and the cursor of a value's
// first byte, and returns the cursor after the value. There is a file for each
// kind: object.go for structs, list.go for slices and arrays, map.go, any.go,
// scalar.go, methods.go and so on. Those for containers call the plans of
// their fields and elements, so {"id":7} into a struct goes Value, object,
// members, and ends in a store at the field's offset.
//
// # Errors
//
// Nothing keeps track of the place in the document. A failure is noted as a
// [failure.Record] (errors.go), and turned into an error once the call is over
// (report.go).
//
// Malformed text makes the cursor [wire.Failed], which every function passes on.
// After any other error encoding/json goes on with the next value, so
// recordError returns a cursor to go on with. By json/v2's rules every error
// ends the call, and that cursor is Failed too.
//
// # json/v2
//
// The same plans serve json/v2, with Options.V2 set. What is rare there, and
// every value that does not fit, is left to the standard package one value at a
// time (coder.go). So its many corners are right without being written twice.
package decode
