package index

import (
	"sync"

	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// MaxSize is the longest text that can be indexed. The tape has 30 bits for a Token.
const MaxSize = 1 << 30

var indexers = sync.Pool{New: func() any { return new(vector.Indexer) }}

// Build indexes text in the memory that x has, or in more. It reports whether text
// is one JSON value of at most MaxSize bytes that nests no deeper than maxDepth.
func (x *Index) Build(text []byte, maxDepth int) bool {
	x.Text = text
	ok, _ := x.buildByKernels(maxDepth, nil, nil)
	return ok || x.buildByScanner(maxDepth)
}

// buildByKernels is the quick attempt at Build. Unless dst is nil, it also
// copies Text there and marks its stops, and reports whether it is all ASCII.
func (x *Index) buildByKernels(maxDepth int, dst, stops []byte) (ok, ascii bool) {
	text := x.Text
	if !vector.CanOutline() || len(text) == 0 || len(text) > MaxSize {
		return false, false
	}
	k := indexers.Get().(*vector.Indexer)
	k.Reset()
	tape, ok := x.tape[:0], true
	for offset := 0; ok && offset < len(text); offset += vector.MaxOutline {
		end := min(offset+vector.MaxOutline, len(text))
		var room int
		if dst == nil {
			room, ok = k.Strip(text[offset:end], nil, nil)
		} else {
			room, ok = k.Strip(text[offset:end], dst[offset:], stops[offset/8:])
		}
		if !ok {
			break
		}
		if cap(tape)-len(tape) < room {
			tape = grow(tape, room, offset, len(text))
		}
		tape, ok = k.Tokens(tape, offset, end == len(text))
	}
	x.tape, x.anchors, x.Depth = tape, x.anchors[:0], k.Depth()
	ascii = k.IsASCII()
	indexers.Put(k)
	return ok && x.Depth <= maxDepth, ascii
}

// grow returns tape with room for more tokens, when done bytes of size are on it.
// It expects the rest to be a little denser than they were, and never takes
// more than one token for each byte.
func grow(tape []uint32, room, done, size int) []uint32 {
	expected := 0
	if done > 0 {
		expected = int(int64(len(tape)) * int64(size-done) / int64(done))
	}
	more := min(expected+expected/8+len(tape)/4, size-done)
	return append(make([]uint32, 0, len(tape)+room+more), tape...)
}

// A scanBuilder writes a tape from a Scanner. It is the twin of vector.Indexer.
type scanBuilder struct {
	*wire.Scanner
	*Index
	level int
}

func (x *Index) buildByScanner(maxDepth int) bool {
	if len(x.Text) > MaxSize {
		return false
	}
	x.tape, x.anchors, x.Depth = x.tape[:0], x.anchors[:0], 0
	s := wire.Borrow(x.Text)
	s.Depth = maxDepth
	b := scanBuilder{Scanner: s, Index: x}
	ok := s.AtEnd(b.value(s.SkipSpace(0)))
	s.Return()
	return ok
}

// value puts the value at cursor i on the tape, and returns the cursor after it.
func (b *scanBuilder) value(i int) int {
	b.push(b.Offset(i))
	switch b.At(i) {
	case '"':
		return b.string(i)
	case '[':
		return b.container(i, ']')
	case '{':
		return b.container(i, '}')
	}
	return b.Skip(i)
}

func (b *scanBuilder) push(offset int) {
	if len(b.tape) == cap(b.tape) {
		b.tape = grow(b.tape, vector.Block, min(offset, len(b.Data)), len(b.Data))
	}
	b.tape = append(b.tape, uint32(offset))
}

func (b *scanBuilder) string(i int) int {
	end := b.NextSpecialByte(i + 1)
	if b.At(end) == '"' {
		return end + 1
	}
	return b.Skip(i)
}

// container goes on with an array or object whose opener is the last token on the tape.
func (b *scanBuilder) container(i int, closer byte) int {
	opener := Token(len(b.tape) - 1)
	b.level++
	b.Index.Depth = max(b.Index.Depth, b.level)
	if b.level%anchorStep == 0 {
		b.anchors = append(b.anchors, anchor{opener, b.tape[opener]})
	}

	i, more := b.Open(i, closer)
	for more {
		if closer == '}' {
			i = b.key(i)
		}
		i = b.value(i)
		if next := b.TryComma(i); next != 0 {
			i = next
			continue
		}
		i, more = b.Scanner.Next(i, closer)
	}

	b.level--
	b.tape[opener] = vector.Opener + 2*Token(len(b.tape))
	if closer == '}' {
		b.tape[opener]++
	}
	b.push(b.Offset(i) - 1)
	return i
}

// key puts the key at i on the tape, and returns the cursor of its value.
func (b *scanBuilder) key(i int) int {
	if b.At(i) != '"' {
		return wire.Failed
	}
	b.push(b.Offset(i))
	i = b.string(i)
	if next := b.TryColon(i); next != 0 {
		return next
	}
	return b.Colon(i)
}
