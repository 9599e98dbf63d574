// Package jsonptr reads JSON Pointers (RFC 6901), and follows them through JSON text.
//
// [Check] tests a pointer's syntax, and [Cut] takes it apart into steps. A step
// names an element by its [Index], or a member by its [Name].
//
// [Find] follows a pointer without reading further than it must. To follow
// several, or to know that all of the text is valid, use package index.
package jsonptr

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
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
	for rest := pointer; ; {
		tilde := strings.IndexByte(rest, '~')
		if tilde < 0 {
			return nil
		}
		rest = rest[tilde+1:]
		if rest == "" || rest[0] != '0' && rest[0] != '1' {
			return fmt.Errorf(`%w %q: write "~" as "~0"`, ErrBadPointer, pointer)
		}
	}
}

// Cut splits a valid pointer into its first step, unescaped, and the pointer from there on.
func Cut(pointer string) (step, rest string) {
	name, rest, _ := CutName(pointer)
	return name.Text, rest
}

// Parent returns pointer without its last step.
func Parent(pointer string) string { return pointer[:max(strings.LastIndexByte(pointer, '/'), 0)] }

// Common returns the steps that two pointers start with alike.
func Common(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if (n == len(a) || a[n] == '/') && (n == len(b) || b[n] == '/') {
		return a[:n]
	}
	return Parent(a[:n])
}

// unusual holds the bytes that end a step, or need an escape in a step or in a key.
var unusual = [utf8.RuneSelf]bool{'/': true, '~': true, '"': true, '\\': true}

// CutName is Cut for a pointer that has not been checked. It reports whether there is a valid first step.
func CutName(pointer string) (step Name, rest string, ok bool) {
	if pointer == "" || pointer[0] != '/' {
		return Name{}, "", false
	}
	rest = pointer[1:]
	end := usualPrefix(rest)
	if end == len(rest) || rest[end] == '/' {
		return Name{Text: rest[:end], Plain: true}, rest[end:], true
	}

	end = strings.IndexByte(rest, '/')
	if end < 0 {
		end = len(rest)
	}
	// In this order, so that "~01" is "~1" and not "/" (section 4).
	text := strings.ReplaceAll(rest[:end], "~1", "/")
	text = strings.ReplaceAll(text, "~0", "~")
	return Name{Text: text}, rest[end:], Check(pointer[:1+end]) == nil
}

// usualPrefix returns how many bytes at the start of s are ASCII and not unusual.
func usualPrefix(s string) int {
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf || unusual[c] {
			return i
		}
	}
	return len(s)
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
