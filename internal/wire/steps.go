package wire

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// The errors of looking a value up. They come wrapped.
var (
	ErrBadPointer = errors.New("json: invalid JSON Pointer")
	ErrNotFound   = errors.New("json: no value")
)

// A NotFound is ErrNotFound for a pointer.
type NotFound string

func (p NotFound) Error() string { return fmt.Sprintf("%v at %q", ErrNotFound, string(p)) }
func (NotFound) Unwrap() error   { return ErrNotFound }

// CheckPointer checks the syntax in section 3 of RFC 6901.
func CheckPointer(pointer string) error {
	if pointer != "" && pointer[0] != '/' {
		return fmt.Errorf(`%w %q: it must be empty or start with "/"`, ErrBadPointer, pointer)
	}
	for i := range len(pointer) {
		if pointer[i] == '~' && (i+1 == len(pointer) || pointer[i+1]|1 != '1') {
			return fmt.Errorf(`%w %q: write "~" as "~0"`, ErrBadPointer, pointer)
		}
	}
	return nil
}

// CutStep splits a valid pointer into its first step, unescaped, and the pointer from there on.
func CutStep(pointer string) (step, rest string) {
	if pointer == "" {
		return "", ""
	}
	end, escaped := 1, false
	for ; end < len(pointer) && pointer[end] != '/'; end++ {
		escaped = escaped || pointer[end] == '~'
	}
	if step = pointer[1:end]; escaped {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return step, pointer[end:]
}

// Index returns the array index that a step spells, or -1.
func Index(step string) (n int) {
	if step == "" || step[0] == '0' && len(step) > 1 {
		return -1
	}
	for _, c := range []byte(step) {
		if c-'0' > 9 || n >= math.MaxInt/10 {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}
