package measure

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/briskgo/brisk/cmd/brisk/internal/compressed"
	"github.com/briskgo/brisk/json"
)

// A document is one JSON value and the place where it starts.
type document struct {
	text         []byte
	file         string
	line, column int
}

// place names a line and column within the document, or its start if they are 0.
func (d document) place(line, column int) string {
	if line <= 1 {
		column = d.column + max(column, 1) - 1
	}
	return fmt.Sprintf("%s:%d:%d", d.file, d.line+max(line, 1)-1, column)
}

// readDocuments returns the documents in the files, or the built-in sample. It reads about
// limit bytes, shared among the files, and reports whether that left some unread.
func readDocuments(files []string, stdin io.Reader, limit int) (docs []document, partial bool, err error) {
	if len(files) == 0 {
		docs, err = split("sample", sample, false)
		return docs, false, err
	}
	room := limit
	for i, file := range files {
		content := io.NopCloser(stdin)
		if file == "-" {
			file = "standard input"
		} else {
			content, err = compressed.Open(file)
			if err != nil {
				return nil, false, err
			}
		}
		var more []document
		cut := true
		if room > 0 {
			more, cut, err = readStart(file, content, room/(len(files)-i), limit)
		}
		content.Close()
		if err != nil {
			return nil, false, err
		}
		docs, partial = append(docs, more...), partial || cut
		room -= totalBytes(more)
	}
	return docs, partial, nil
}

// readStart returns the documents within a file's first share bytes, or else its first one.
// If that is an array longer than limit, its first elements stand for it.
func readStart(file string, content io.Reader, share, limit int) (docs []document, cut bool, err error) {
	content = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	var data bytes.Buffer
	for size := max(share, 1); ; size *= 2 {
		// Reading one byte more shows whether the file goes on.
		if _, err := data.ReadFrom(io.LimitReader(content, int64(size+1-data.Len()))); err != nil {
			return nil, false, fmt.Errorf("%s: %w", file, err)
		}
		cut = data.Len() > size
		docs, err = split(file, data.Bytes(), cut)
		if err != nil || len(docs) > 0 {
			return docs, cut, err
		}
		if data.Len() < limit {
			continue
		}
		if array := closeArray(data.Bytes()); array != nil {
			docs, err = split(file, array, false)
			return docs, true, err
		}
	}
}

// closeArray returns the whole elements of an array that was cut short, as an array. It
// returns nil if there are none, or the text is something else.
func closeArray(data []byte) []byte {
	dec := json.NewDecoder(bytes.NewReader(data))
	if token, _ := dec.Token(); token != json.Delim('[') {
		return nil
	}
	end := 0
	for dec.Decode(new(json.RawMessage)) == nil {
		// Only a comma shows that a number was not cut in two.
		if offset := int(dec.InputOffset()); bytes.HasPrefix(bytes.TrimLeft(data[offset:], space), []byte(",")) {
			end = offset
		}
	}
	if end == 0 {
		return nil
	}
	return append(data[:end:end], ']')
}

const space = " \t\r\n"

// split cuts a file into its values, each of which must start on a new line. If data is cut
// short, the value that reaches its end is left out.
func split(file string, data []byte, cut bool) ([]document, error) {
	var docs []document
	dec := json.NewDecoder(bytes.NewReader(data))
	line, counted := 1, 0
	for end := 0; ; {
		start := len(data) - len(bytes.TrimLeft(data[end:], space))
		if start == len(data) {
			break
		}
		line, counted = line+bytes.Count(data[counted:start], []byte("\n")), start
		lineStart := bytes.LastIndexByte(data[:start], '\n') + 1
		doc := document{data[start:], file, line, 1 + utf8.RuneCount(data[lineStart:start])}
		if lineStart < end {
			return nil, fmt.Errorf("%s: not JSON: more text follows the value on its line", doc.place(0, 0))
		}
		err := dec.Decode(new(json.RawMessage))
		end = int(dec.InputOffset())
		if cut && (errors.Is(err, io.ErrUnexpectedEOF) || err == nil && end == len(data)) {
			break
		}
		if err != nil {
			return nil, syntaxError(doc, docs)
		}
		doc.text = data[start:end]
		docs = append(docs, doc)
	}
	if len(docs) == 0 && !cut {
		return nil, fmt.Errorf("%s:1:1: not JSON: the file is empty", file)
	}
	return docs, nil
}

// syntaxError explains the value at the start of rest. In JSON Lines it looks no
// further than that line, where a parser would blame the next one for a cut.
func syntaxError(rest document, earlier []document) error {
	text := rest.text
	if bytes.HasPrefix(text, []byte("\x1f\x8b")) || bytes.HasPrefix(text, []byte("\x28\xb5\x2f\xfd")) {
		return errors.New(rest.file + " is compressed: give it as a file whose name ends in .gz or .zst")
	}
	if n := len(earlier); n > 0 && !bytes.ContainsRune(earlier[n-1].text, '\n') {
		text, _, _ = bytes.Cut(text, []byte("\n"))
	}
	text = bytes.TrimRight(text, space)
	var raw json.RawMessage
	e := json.Explain(json.Unmarshal(text, &raw), text, &raw)
	if e == nil {
		return errors.New(rest.place(0, 0) + ": not JSON")
	}
	return fmt.Errorf("%s: not JSON: %s", rest.place(e.Line, e.Column), e.Message)
}

func totalBytes(docs []document) (n int) {
	for _, doc := range docs {
		n += len(doc.text)
	}
	return n
}
