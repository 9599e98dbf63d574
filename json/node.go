package json

import (
	"bytes"
	"errors"
	"iter"
	"strconv"

	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text/index"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// A Node is a value in a document that [Parse] has read. It is small, never
// changes, and is safe to read from many goroutines. It keeps its whole document alive.
//
// The zero Node is missing, and so is what Get returns where there is no value. A
// missing Node, or one of another kind than a method asks for, answers with
// nothing. So calls can be chained, and checked once at the end.
//
// A Node marshals as its text, and as a struct's field takes any JSON.
type Node struct {
	tree       *tree
	token      index.Token
	generation uint32 // that of tree when the Node was made
}

// A Kind is the type of a JSON value.
type Kind uint8

// The kinds of a [Node].
const (
	KindMissing Kind = iota
	KindNull
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
)

var kindNames = [...]string{"missing", "null", "boolean", "number", "string", "array", "object"}

// String returns the kind's name, such as "object".
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// kinds gives a value's kind by its first byte.
var kinds = [256]Kind{
	'n': KindNull, 't': KindBool, 'f': KindBool, '"': KindString, '[': KindArray, '{': KindObject,
	'-': KindNumber, '0': KindNumber, '1': KindNumber, '2': KindNumber, '3': KindNumber, '4': KindNumber,
	'5': KindNumber, '6': KindNumber, '7': KindNumber, '8': KindNumber, '9': KindNumber,
}

// Exists reports whether n is a value, and not missing. A null exists.
func (n Node) Exists() bool { return n.tree != nil && n.tree.generation == n.generation }

// Kind returns the type of n's value.
func (n Node) Kind() Kind {
	if !n.Exists() {
		return KindMissing
	}
	return kinds[n.tree.FirstByte(n.token)]
}

// Get returns the value at a JSON Pointer (RFC 6901) within n, such as "/users/0/name".
// Keys match exactly, and of two that are the same the last counts, as in [Unmarshal].
// If there is no such value, or pointer is malformed, the result is missing.
//
// Get searches each array and object on its way. To visit all that
// one holds, use [Node.Elements] or [Node.Members].
func (n Node) Get(pointer string) Node {
	if !n.Exists() {
		return Node{}
	}
	token, ok := n.tree.Find(n.token, pointer)
	if !ok {
		return Node{}
	}
	return n.at(token)
}

// at returns another Node of n's document.
func (n Node) at(token index.Token) Node { return Node{n.tree, token, n.generation} }

// Len counts the elements of an array or the members of an object.
func (n Node) Len() int {
	if k := n.Kind(); k != KindArray && k != KindObject {
		return 0
	}
	return n.tree.Len(n.token)
}

// Members yields the keys and values of an object, in the document's order.
// A key that the object has twice comes twice.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if n.Kind() != KindObject {
			return
		}
		end := n.tree.Closer(n.token)
		for key := n.token + 1; key < end && n.Exists(); {
			name, value := n.tree.text(key), n.at(key+1)
			key = n.tree.Next(value.token)
			if !yield(name, value) {
				return
			}
		}
	}
}

// Elements yields the elements of an array, in order.
func (n Node) Elements() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() != KindArray {
			return
		}
		end := n.tree.Closer(n.token)
		for token := n.token + 1; token < end && n.Exists(); {
			element := n.at(token)
			token = n.tree.Next(token)
			if !yield(element) {
				return
			}
		}
	}
}

// Text returns what a string decodes to, and reports whether n is one.
func (n Node) Text() (text string, ok bool) {
	if n.Kind() != KindString {
		return "", false
	}
	return n.tree.text(n.token), true
}

// text returns the key or string at a token. Outside an arena
// that is a copy, so that keeping it does not keep the document.
func (t *tree) text(token index.Token) string { return t.String(token, t.sharesText) }

// Int returns an integer, and reports whether n is one that fits. As in
// [Unmarshal], a number with a point or an exponent is no integer.
func (n Node) Int() (v int64, ok bool) {
	if n.Kind() != KindNumber {
		return 0, false
	}
	return n.tree.Int(n.token)
}

// Uint is like [Node.Int], for an integer without a minus sign.
func (n Node) Uint() (v uint64, ok bool) {
	if n.Kind() != KindNumber {
		return 0, false
	}
	return n.tree.Uint(n.token)
}

// Float returns the float64 nearest to a number, and reports whether n is one within range.
func (n Node) Float() (v float64, ok bool) {
	if n.Kind() != KindNumber {
		return 0, false
	}
	return n.tree.Float(n.token)
}

// Bool returns true or false, and reports whether n is one of them.
func (n Node) Bool() (v, ok bool) {
	if n.Kind() != KindBool {
		return false, false
	}
	return n.tree.FirstByte(n.token) == 't', true
}

// Raw returns a copy of n's text, as the document has it, or nil if n is
// missing. In an arena it is no copy, and must not be changed.
func (n Node) Raw() RawMessage {
	if !n.Exists() {
		return nil
	}
	raw := n.tree.Raw(n.token)
	if n.tree.sharesText {
		return raw
	}
	return bytes.Clone(raw)
}

// Decode is [Unmarshal] of n's text, by the options of the Codec that parsed it.
// If n is missing, the error is an [ErrNotFound].
func (n Node) Decode(v any) error {
	if !n.Exists() {
		return jsonptr.ErrNotFound
	}
	// v's methods must get copies of the text, since they might keep or change it.
	return n.tree.codec.Unmarshal(n.tree.Raw(n.token), &decode.Call{Target: v, ReusesInput: true})
}

var errStaleNode = errors.New("json: the Node's arena has been reset")

// MarshalJSON returns a copy of n's text, or null if n is missing. For a Node that
// was kept past its arena's Reset it fails, since null would stand for lost data.
func (n Node) MarshalJSON() ([]byte, error) {
	switch {
	case n.tree == nil:
		return []byte("null"), nil
	case !n.Exists():
		return nil, errStaleNode
	}
	return bytes.Clone(n.tree.Raw(n.token)), nil
}

// UnmarshalJSON sets n to what [Parse] makes of data.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := Parse(data)
	if err == nil {
		*n = parsed
	}
	return err
}
