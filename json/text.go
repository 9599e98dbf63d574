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
	dst.Grow(len(src) + 2*vector.Block)
	out, ok := wire.AppendCompact(dst.AvailableBuffer(), src, nil)
	if !ok {
		return json.Compact(new(bytes.Buffer), src) // only to word the error
	}
	dst.Write(out)
	return nil
}

// Indent appends src to dst, laid out as [MarshalIndent] does. White space
// before the value is dropped, and that after it is kept.
func Indent(dst *bytes.Buffer, src []byte, prefix, indent string) error {
	dst.Grow(2*len(src) + vector.Block)
	out, ok := wire.AppendIndent(dst.AvailableBuffer(), src, prefix, indent, 0)
	if !ok {
		return json.Compact(new(bytes.Buffer), src) // only to word the error
	}
	dst.Write(out)
	dst.Write(src[len(bytes.TrimRight(src, " \t\r\n")):])
	return nil
}

// HTMLEscape appends src to dst with <, >, &, U+2028 and U+2029 escaped, so
// that it can stand inside an HTML script element.
func HTMLEscape(dst *bytes.Buffer, src []byte) {
	dst.Grow(len(src) + vector.Slack)
	dst.Write(wire.Tags.Append(dst.AvailableBuffer(), mem.String(src)))
}
