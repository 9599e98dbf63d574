// Package json is a faster drop-in for encoding/json: change the import, and
// get the same values, bytes and errors.
//
// # Whole documents
//
// [Marshal], [MarshalIndent] and [Unmarshal] follow the rules that encoding/json
// documents. [Append] encodes into a buffer that the caller has already.
//
// # Streams
//
// [NewEncoder] and [NewDecoder] are cheap enough to call once for each request.
//
// # Text
//
// [Valid], [Compact], [Indent] and [HTMLEscape] work on JSON without decoding it.
package json
