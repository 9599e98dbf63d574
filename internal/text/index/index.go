// Package index checks a JSON document in one pass and notes where its tokens lie,
// so that it can be walked, searched and edited with no Go value for each member.
//
// An [Index] refers to its caller's text. A [Document] is an Index with a copy of
// its own, from which it also reads strings and numbers.
//
// # The tape
//
// The index is a flat list, the tape, with four bytes for each key, value and
// closer. Most hold an offset in the text. That of an opener leads to its closer
// instead, so that any value is passed over in one step:
//
//	text   {    "a":   [    1,   2    ],   "b":   null   }
//	token  0    1      2    3    4    5    6      7      8
//	tape   →8   1      →5   6    8    9    11     15     19
//
// A value is named by its first [Token]. A member's value is the token after its key.
package index

import (
	"bytes"
	"iter"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/vector"
)

// A Token is a place in the tape.
type Token = uint32

// Root is the Token of the document as a whole.
const Root Token = 0

// An Index is the tape of some text. Once built, it is safe to read from many goroutines.
type Index struct {
	Text  []byte
	Depth int // how deeply Text nests

	tape    []uint32
	anchors []anchor
}

// An opener's offset is not on the tape. It is found by going on to the next token
// that has one, and then back through the text. An anchor cuts that way short in a
// long run of openers: it holds the offset of one at each anchorStep'th level.
type anchor struct {
	token  Token
	offset uint32
}

// anchorStep is more than vector.OutlineDepth, so that the kernels need no anchors.
const anchorStep = 64

func isOpener(entry uint32) bool  { return entry >= vector.Opener }
func closerOf(entry uint32) Token { return entry &^ vector.Opener >> 1 }

// entry returns a token's place on the tape, with no bounds check: every Token
// that x is given must be Root, or have come from x since it was last built.
func (x *Index) entry(t Token) uint32 {
	return *(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(x.tape)), 4*uintptr(t)))
}

// byteAt returns a byte of Text, with no bounds check. The offset has come from the tape.
func (x *Index) byteAt(offset uint32) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(x.Text)), offset))
}

// FirstByte returns the first byte of a token, which tells its kind.
func (x *Index) FirstByte(t Token) byte {
	entry := x.entry(t)
	if entry >= vector.Opener {
		return '[' + byte(entry&1)*('{'-'[')
	}
	return x.byteAt(entry)
}

// Closer returns the token that ends the array or object t. Those between them are its contents.
func (x *Index) Closer(t Token) Token { return closerOf(x.entry(t)) }

// Next returns the token after the value t.
func (x *Index) Next(t Token) Token {
	if entry := x.entry(t); isOpener(entry) {
		t = closerOf(entry)
	}
	return t + 1
}

// Len counts the members or elements of the object or array t.
func (x *Index) Len(t Token) int {
	keyTokens := x.tape[t] & 1
	n := 0
	for member, end := t+1, x.Closer(t); member < end; member = x.Next(member + keyTokens) {
		n++
	}
	return n
}

// Keys yields each key of the object t, and what it decodes to, which may be a view of Text.
func (x *Index) Keys(t Token) iter.Seq2[Token, string] {
	return func(yield func(Token, string) bool) {
		for key, end := t+1, x.Closer(t); key < end; key = x.Next(key + 1) {
			name, _ := Unquote(x.Raw(key))
			if !yield(key, name) {
				return
			}
		}
	}
}

// AppendElements appends the token of each element of the array t.
func (x *Index) AppendElements(list []Token, t Token) []Token {
	end := x.Closer(t)
	if int(end-t) > cap(list)-len(list) {
		list = slices.Grow(list, x.Len(t))
	}
	for element := t + 1; element < end; element = x.Next(element) {
		list = append(list, element)
	}
	return list
}

// Start returns the offset of a token.
func (x *Index) Start(t Token) int {
	entry := x.tape[t]
	if isOpener(entry) {
		return x.openerStart(t)
	}
	return int(entry)
}

func (x *Index) openerStart(t Token) int {
	known := t + 1
	for isOpener(x.tape[known]) && known-t < anchorStep {
		known++
	}
	offset := int(x.tape[known])
	if isOpener(x.tape[known]) {
		n, _ := slices.BinarySearchFunc(x.anchors, t, func(a anchor, t Token) int { return int(a.token) - int(t) })
		known, offset = x.anchors[n].token, int(x.anchors[n].offset)
	}
	for range known - t {
		offset = x.SpaceBefore(offset) - 1
	}
	return offset
}

// SpaceBefore returns where the white space that ends at an offset starts.
func (x *Index) SpaceBefore(offset int) int {
	for offset > 0 && x.Text[offset-1] <= ' ' {
		offset--
	}
	return offset
}

// End returns the offset after the key or value t.
func (x *Index) End(t Token) int {
	entry := x.tape[t]
	if isOpener(entry) {
		return int(x.tape[closerOf(entry)]) + 1
	}
	end := int(entry)
	if x.Text[end] == '"' {
		return x.stringEnd(end)
	}
	for end < len(x.Text) && !endsWord(x.Text[end]) {
		end++
	}
	return end
}

func endsWord(c byte) bool { return c <= ' ' || c == ',' || c == ']' || c == '}' }

// stringEnd returns the offset after the string at start: after the next quote
// that an even number of backslashes precede.
func (x *Index) stringEnd(start int) int {
	for quote := start; ; {
		n := bytes.IndexByte(x.Text[quote+1:], '"')
		if n < 0 { // only if the text has been changed
			return len(x.Text)
		}
		quote += 1 + n
		backslashes := 0
		for x.Text[quote-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return quote + 1
		}
	}
}

// Raw returns the text of the key or value t, which is a part of Text.
func (x *Index) Raw(t Token) []byte {
	start, end := x.Start(t), x.End(t)
	return x.Text[start:end:end]
}
