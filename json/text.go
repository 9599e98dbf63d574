package json

import (
	"bytes"
	"encoding/json"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// Valid reports whether data is one JSON value.
func Valid(data []byte) bool { return wire.Valid(data) }

// Compact appends src to dst without the white space between its tokens.
func Compact(dst *bytes.Buffer, src []byte) error {
	src = makeRoom(dst, len(src)+2*vector.Block, src)
	out, ok := wire.AppendCompact(dst.AvailableBuffer(), src)
	if !ok {
		return json.Compact(new(bytes.Buffer), src) // only to word the error
	}
	dst.Write(out)
	return nil
}

// Indent appends src to dst, laid out as [MarshalIndent] does. White space
// before the value is dropped, and that after it is kept.
func Indent(dst *bytes.Buffer, src []byte, prefix, indent string) error {
	src = makeRoom(dst, 2*len(src)+vector.Block, src)
	out, ok := wire.AppendIndent(dst.AvailableBuffer(), src, prefix, indent, 0)
	if !ok {
		return json.Indent(new(bytes.Buffer), src, "", "") // only to word the error
	}
	dst.Write(out)
	dst.Write(src[len(bytes.TrimRight(src, " \t\r\n")):])
	return nil
}

// HTMLEscape appends src to dst with <, >, &, U+2028 and U+2029 escaped, so
// that it can stand inside an HTML script element.
func HTMLEscape(dst *bytes.Buffer, src []byte) {
	src = makeRoom(dst, len(src)+vector.Slack, src)
	dst.Write(wire.Tags.Append(dst.AvailableBuffer(), mem.String(src)))
}

// makeRoom grows dst by n bytes, and returns src or a copy that writing there cannot change.
func makeRoom(dst *bytes.Buffer, n int, src []byte) []byte {
	dst.Grow(n)
	if mem.Overlap(dst.AvailableBuffer()[:dst.Available()], src) {
		return bytes.Clone(src)
	}
	return src
}
