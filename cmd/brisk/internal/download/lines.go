package download

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is far above the longest URL that servers accept.
const maxLine = 64 << 10

var errNotUTF8 = errors.New("the line is not UTF-8; save the file as UTF-8")

// A textLine is a line of a list or of a checksum file.
type textLine struct {
	number int
	text   string // without the space around it
	err    error  // why the line cannot be read
}

// readLines calls yield for each line that is neither blank nor a comment, until
// it returns false.
func readLines(r io.Reader, yield func(textLine) bool) error {
	text := transform.NewReader(r, encoding.BOMOverride(transform.Nop))
	lines := bufio.NewReaderSize(text, maxLine+len("\r\n"))
	for number := 1; ; number++ {
		raw, err := lines.ReadSlice('\n')
		tooLong := len(bytes.TrimRight(raw, "\r\n")) > maxLine || errors.Is(err, bufio.ErrBufferFull)
		line := textLine{number: number, text: strings.TrimFunc(string(raw), isBlank)}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return err // what was read may be half a URL
		}

		switch {
		case strings.Contains(line.text, "\r"):
			line.err = errors.New("the line holds a carriage return; save the file with LF or CRLF line ends")
		case strings.HasPrefix(line.text, "#"):
			line.text = ""
		case tooLong:
			line.err = fmt.Errorf("the line is longer than %d bytes", maxLine)
		}
		isEmpty := line.text == "" && line.err == nil
		if !isEmpty && !yield(line) || isLast {
			return nil
		}
	}
}

// isBlank includes the invisible characters that pasting and joining files leave.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// isUTF8 reports whether s was saved as UTF-8. If not, nothing says which bytes
// a server would expect.
func isUTF8(s string) bool {
	return !strings.Contains(s, "\x00") && !strings.ContainsRune(s, unicode.ReplacementChar)
}
