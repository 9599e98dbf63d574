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

	"github.com/briskgo/brisk/fetch"
)

// maxLine is far above the longest URL that servers accept.
const maxLine = 64 << 10

// An entry is a line of a list that is neither blank nor a comment.
type entry struct {
	line    int
	request fetch.Request
	err     error // why the line is bad
}

// readList calls yield for each entry of a list, until it returns false.
func readList(r io.Reader, yield func(entry) bool) error {
	text := transform.NewReader(r, encoding.BOMOverride(transform.Nop))
	lines := bufio.NewReaderSize(text, maxLine+len("\r\n"))
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		e := entry{line: number}
		e.request, e.err = parseLine(string(line))
		tooLong := errors.Is(err, bufio.ErrBufferFull) || len(bytes.TrimRight(line, "\r\n")) > maxLine
		if tooLong && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			e.err = fmt.Errorf("the line is longer than %d bytes", maxLine)
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err // what was read may be half a URL
		}
		if (e.request.URL != "" || e.err != nil) && !yield(e) || err != nil {
			return nil
		}
	}
}

// parseLine reads "URL [sha256=DIGEST] [# comment]". Package fetch judges the
// URL and the digest.
func parseLine(line string) (req fetch.Request, err error) {
	line = strings.TrimFunc(line, isBlank)
	if strings.Contains(line, "\r") {
		return req, errors.New("the line holds a carriage return; save the list with LF or CRLF line ends")
	}
	for field := range strings.FieldsSeq(line) {
		digest, isDigest := strings.CutPrefix(field, "sha256=")
		switch {
		case field[0] == '#':
			return req, err
		case req.URL == "":
			req.URL = field
			if strings.Contains(field, "\x00") || strings.ContainsRune(field, unicode.ReplacementChar) {
				// Nothing says which bytes the server would expect.
				return req, errors.New("the line is not UTF-8; save the list as UTF-8")
			}
		case isDigest && digest != "" && req.SHA256 == "":
			req.SHA256 = digest
		default:
			return req, errors.New("the line is not one URL; write a space inside a URL as %20")
		}
	}
	return req, nil
}

// isBlank includes the invisible characters that pasting and joining files leave.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }
