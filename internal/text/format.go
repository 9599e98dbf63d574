package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/briskgo/brisk/internal/wire"
)

// signatures holds how the files start that are most often taken for JSON. Of two
// that start alike, the longer comes first.
var signatures = [...]struct{ prefix, message string }{
	{"\xff\xfe\x00\x00", isUTF32},
	{"\x00\x00\xfe\xff", isUTF32},
	{"\xff\xfe", isUTF16},
	{"\xfe\xff", isUTF16},
	{"\x1f\x8b", "the input is compressed with gzip"},
	{"\x28\xb5\x2f\xfd", "the input is compressed with zstd"},
	{"\x50\x2a\x4d\x18", "the input is compressed with zstd"}, // pzstd's leading frame
	{"\xfd7zXZ\x00", "the input is compressed with xz"},
	{"BZh", "the input is compressed with bzip2"},
	{"\x04\x22\x4d\x18", "the input is compressed with LZ4"},
	{"\xff\x06\x00\x00sNaPpY", "the input is compressed with Snappy"},
	{"PK\x03\x04", "the input is a zip archive"},
	{"PAR1", "the input is a Parquet file"},
	{"Obj\x01", "the input is an Avro file"},
	{"\x1e", "the input is a JSON text sequence (RFC 7464), with a record separator before each value"},
}

const (
	isUTF16 = "the input is UTF-16, and JSON must be UTF-8"
	isUTF32 = "the input is UTF-32, and JSON must be UTF-8"
)

// OtherFormat says what a file that starts with head is, if it is plainly not
// JSON in UTF-8. Otherwise it returns "".
func OtherFormat(head []byte) string {
	for _, signature := range &signatures {
		if bytes.HasPrefix(head, []byte(signature.prefix)) {
			return signature.message
		}
	}
	// JSON starts with ASCII, so wider encodings show by their zero bytes
	// (RFC 4627, section 3). A tar archive has its mark after the first name.
	var zeros [4]bool
	for n := range min(len(head), len(zeros)) {
		zeros[n] = head[n] == 0
	}
	const tarMarkOffset = 257
	switch {
	case zeros == [4]bool{true, true, true, false}, zeros == [4]bool{false, true, true, true}:
		return isUTF32
	case zeros == [4]bool{true, false, true, false}, zeros == [4]bool{false, true, false, true}:
		return isUTF16
	case len(head) > tarMarkOffset && bytes.HasPrefix(head[tarMarkOffset:], []byte("ustar")):
		return "the input is a tar archive"
	}
	return ""
}

// checkFormat looks at the first line that is not blank, if the first size bytes of
// the input have it, and returns a [*Refusal] if the input is not JSON Lines at all.
//
// Line by line, such a file would give an error for most lines and, worse, a value
// for each fragment that happens to be JSON.
func (l *LineReader) checkFormat(size int) error {
	data, number := l.input.Data[:size], l.Count()+1
	line, start, next := lineAt(data, 0)
	for ; isBlank(line); number++ {
		if next == size {
			return nil
		}
		line, start, next = lineAt(data, next)
	}
	l.checked = true
	if looksLikeObject(line) || wire.Valid(line) {
		return nil
	}

	cause := json.Unmarshal(line, new(json.RawMessage))
	first, _, hasCR := bytes.Cut(line, []byte{'\r'})
	message := OtherFormat(l.input.Data[start:])
	switch {
	case message != "":
	case hasCR && next == len(l.input.Data) && data[next-1] != '\n' && wire.Valid(first):
		message = "expected lines that end in LF or CRLF, but these end in a lone CR"
	case l.dropping || !l.spreadsOverLines(start, next):
		return nil // just a bad line
	case bytes.TrimLeft(l.input.Data[start:], whiteSpace)[0] == '[':
		message = "expected one value on each line, but this is an array that is spread over several"
	default:
		message = "expected one value on each line, but this one is spread over several"
	}
	return &Refusal{Line: number, Message: message, Cause: cause}
}

// looksLikeObject reports whether a line closes as many objects as it opens, and is
// nothing else. That spares the usual first line a second scan.
func looksLikeObject(line []byte) bool {
	return line[0] == '{' && line[len(line)-1] == '}' && bytes.IndexByte(line, '\r') < 0 &&
		bytes.Count(line, []byte{'{'}) == bytes.Count(line, []byte{'}'})
}

// spreadsOverLines reports whether the value that starts at an offset in the input
// goes on in the lines from next on. It may read ahead for that.
//
// A line that was merely cut short can be continued by one whole record, as its
// last value, but never by two.
func (l *LineReader) spreadsOverLines(start, next int) bool {
	const enoughLines = 4
	for lines := 1; ; {
		err := json.NewDecoder(bytes.NewReader(l.input.Data[start:next])).Decode(new(json.RawMessage))
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			return err == nil && lines > 1
		}
		if lines == enoughLines {
			return true
		}
		var ok bool
		next, ok = l.peekLine(next)
		if !ok {
			return lines > 2
		}
		lines++
	}
}

// peekLine reads ahead to the end of the first line from an offset on that is not
// blank. It reports false if there is none within the limit.
func (l *LineReader) peekLine(offset int) (end int, ok bool) {
	hasText := false
	for end = offset; end-offset <= l.options.Limit; end++ {
		if end == len(l.input.Data) && l.input.Fill() != nil {
			return end, hasText // the error will come again
		}
		c := l.input.Data[end]
		if c == '\n' && hasText {
			return end + 1, true
		}
		hasText = hasText || c > ' '
	}
	return 0, false
}
