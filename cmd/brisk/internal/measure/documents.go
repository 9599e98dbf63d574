package measure

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// readDocuments returns the documents in the files, or the built-in sample.
func readDocuments(files []string, stdin io.Reader) ([]document, error) {
	if len(files) == 0 {
		return split("sample", sample)
	}
	var docs []document
	for _, file := range files {
		var data []byte
		var err error
		if file == "-" {
			file = "standard input"
			data, err = io.ReadAll(stdin)
		} else {
			data, err = os.ReadFile(file)
		}
		if err != nil {
			return nil, err
		}
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		more, err := split(file, data)
		if err != nil {
			return nil, err
		}
		docs = append(docs, more...)
	}
	return docs, nil
}

const space = " \t\r\n"

// split cuts a file into its values, each of which must start on a new line.
func split(file string, data []byte) ([]document, error) {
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
		if dec.Decode(new(json.RawMessage)) != nil {
			return nil, syntaxError(doc, docs)
		}
		end = int(dec.InputOffset())
		doc.text = data[start:end]
		docs = append(docs, doc)
	}
	if len(docs) == 0 {
		return nil, fmt.Errorf("%s:1:1: not JSON: the file is empty", file)
	}
	return docs, nil
}

// syntaxError explains the value at the start of rest. In JSON Lines it looks no
// further than that line, where a parser would blame the next one for a cut.
func syntaxError(rest document, earlier []document) error {
	text := rest.text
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

// thin returns documents spread evenly over docs, of about limit bytes at most.
func thin(docs []document, limit int) []document {
	stride := totalBytes(docs)/limit + 1
	var kept []document
	for i := 0; i < len(docs); i += stride {
		kept = append(kept, docs[i])
	}
	return kept
}
