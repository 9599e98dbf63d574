package text

import (
	"fmt"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/limit"
	"github.com/briskgo/brisk/internal/vector"
)

// A Refusal says why some text was not even tried as JSON.
type Refusal struct {
	Line    int    // from 1
	Offset  int    // of the byte at fault, in the line or record
	Message string // for whoever made the input
	Cause   error
}

func (r *Refusal) Error() string { return fmt.Sprintf("line %d: %s", r.Line, r.Message) }

func (r *Refusal) Unwrap() error { return r.Cause }

// TooLarge returns the error for input that passes a limit of so many bytes.
func TooLarge(size int) error { return fmt.Errorf("json: %w of %d bytes", limit.ErrTooLarge, size) }

// RefuseSize refuses a record, which starts on the given line, for passing a limit.
func RefuseSize(line, size int) *Refusal {
	return &Refusal{
		Line:    line,
		Message: fmt.Sprintf("the %v of %d bytes", limit.ErrTooLarge, size),
		Cause:   TooLarge(size),
	}
}

// CheckUTF8 refuses a record, which starts on the given line, unless it is UTF-8.
func CheckUTF8(record []byte, line int) *Refusal {
	if vector.ValidUTF8(record) {
		return nil
	}
	offset := 0
	for {
		r, size := utf8.DecodeRune(record[offset:])
		if r == utf8.RuneError && size <= 1 {
			break
		}
		offset += size
	}
	return &Refusal{
		Line:    line,
		Offset:  offset,
		Message: fmt.Sprintf("the byte 0x%02X is not valid UTF-8; the text may be in another encoding, such as Windows-1252", record[offset]),
		Cause:   failure.ErrInvalidUTF8,
	}
}
