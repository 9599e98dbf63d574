// Package json is a faster drop-in for encoding/json: change the import, and
// get the same values, bytes and errors.
//
// # Whole documents
//
// [Marshal], [MarshalIndent] and [Unmarshal] follow the rules that encoding/json
// documents. [Append] encodes into a buffer that the caller has already.
//
// An [Arena] decodes into memory that it uses again, for results that soon die.
//
// # Streams
//
// [NewEncoder] and [NewDecoder] are cheap enough to call once for each request.
// [Lines] reads JSON Lines and [Elements] the elements of an array, with memory
// for one record at a time. [WriteLines] and [WriteElements] write them.
//
// # Documents without structs
//
// [Parse] checks and indexes a document, whose values are then read through a [Node].
// [Get] and [GetAs] read the one value at a JSON Pointer, and skip the rest.
//
// [Set], [Delete] and [AppendEdits] change values and keep every other byte. So do
// [MergePatch] and [Patch], which apply the patches of RFC 7396 and RFC 6902.
//
// # Options
//
// [New] makes a [Codec], which has the package's calls and differs from
// encoding/json as its options say. [For] gives it the calls that are generic.
// [Union] reads and writes an interface as one of several types.
//
// # Fields
//
// An [Optional] tells an absent member from null. The brisk tag holds, with
// commas between them:
//
//	required  the key must be there, or decoding gives [ErrMissingField]
//	unknown   this RawMessage or map collects the members that match no field
//	format=F  the format of the times or durations in the field; it comes last
//
// # Errors
//
// [Explain] gives any decoding error a JSON Pointer, a line and a column, and
// words that are fit for whoever sent the input.
//
// # Text
//
// [Valid], [Compact], [Indent] and [HTMLEscape] work on JSON without decoding it.
package json
