// Package jsonptr reads JSON Pointers (RFC 6901), and follows them through JSON text.
//
// [Check] tests a pointer's syntax, and [Cut] takes it apart into steps. A step
// names an element by its [Index], or a member for which [KeyIs] holds.
//
// [Find] follows a pointer without reading further than it must. To follow
// several, or to know that all of the text is valid, use package index.
package jsonptr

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

// Check checks the syntax in section 3 of RFC 6901.
func Check(pointer string) error {
	if pointer != "" && pointer[0] != '/' {
		return fmt.Errorf(`%w %q: it must be empty or start with "/"`, ErrBadPointer, pointer)
	}
	for i := range len(pointer) {
		if pointer[i] == '~' && !isEscape(pointer[i:]) {
			return fmt.Errorf(`%w %q: write "~" as "~0"`, ErrBadPointer, pointer)
		}
	}
	return nil
}

func isEscape(s string) bool { return strings.HasPrefix(s, "~0") || strings.HasPrefix(s, "~1") }

// Cut splits a valid pointer into its first step, unescaped, and the pointer from there on.
func Cut(pointer string) (step, rest string) {
	step, rest, _ = TryCut(pointer)
	return step, rest
}

// TryCut is Cut for a pointer that has not been checked. It reports whether there is a valid first step.
func TryCut(pointer string) (step, rest string, ok bool) {
	if pointer == "" || pointer[0] != '/' {
		return "", "", false
	}
	end, escaped := 1, false
	for ; end < len(pointer) && pointer[end] != '/'; end++ {
		if pointer[end] == '~' {
			if !isEscape(pointer[end:]) {
				return "", "", false
			}
			escaped = true
		}
	}
	step = pointer[1:end]
	if escaped {
		// In this order, so that "~01" is "~1" and not "/" (section 4).
		step = strings.ReplaceAll(step, "~1", "/")
		step = strings.ReplaceAll(step, "~0", "~")
	}
	return step, pointer[end:], true
}

// Index returns the array index that a step spells, or -1.
func Index(step string) int {
	if step == "" || step[0] == '0' && len(step) > 1 {
		return -1
	}
	n := 0
	for _, c := range []byte(step) {
		if c-'0' > 9 || n >= math.MaxInt/10 {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}
