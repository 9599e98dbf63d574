package vector

import (
	"unsafe"
)

// A tape has a token for each key, value and closer of a document, in their order.
// A token is the offset of its first byte. Only that of an opener is different: it
// is Opener, plus twice the place of its closer in the tape, plus 1 for an object.
const Opener = 1 << 31

// An Indexer is an [Outline] that also writes a tape. Its twin is in package index.
//
// It takes a document in chunks, each with a call of Strip and then one of
// Tokens, so that the caller can make room for the tokens in between.
//
//nolint:unused // the kernels use the fields
type Indexer struct {
	outline Outline
	_       [Block - unsafe.Sizeof(Outline{})%Block]byte // aligns the lists as the skeleton is

	// For each code of the skeleton, the offset of its byte in the chunk is
	// blocks[n]*Block + columns[n]/4. Two lists of bytes are quicker to make than one of words.
	blocks, columns [MaxOutline + 2*Block]byte

	// brackets has for each bracket of the chunk its place among the chunk's
	// tokens, times four, with the bits isCurly and isCloser.
	brackets [MaxOutline + 2*Block]uint16

	// Where stripKernel writes, for the length of a call, or nil.
	copy, stops *byte
	highBits    uint64 // zero as long as all that it has copied is ASCII

	open    [OutlineDepth + 2]uint32 // by level, from 1 on, the place of its opener in the tape
	level   int
	deepest int
	values  int // how many have started at the top, where there may be just one
}

// Reset starts on a document.
func (x *Indexer) Reset() {
	x.outline.Reset(false)
	x.level, x.deepest, x.values, x.highBits = 0, 0, 0, 0
}

// Depth returns how deeply the document has nested so far.
func (x *Indexer) Depth() int { return x.deepest }

// Strip reads the next chunk. That has MaxOutline bytes, or as the last at least one.
// Unless dst is nil, it copies chunk there, with spaces up to a multiple of Block,
// and sets a bit in stops for each quote and backslash.
//
// It returns how much spare capacity Tokens needs in the tape, or declines.
func (x *Indexer) Strip(chunk, dst, stops []byte) (room int, ok bool) {
	if dst != nil {
		size := (len(chunk) + Block - 1) &^ (Block - 1)
		x.copy, x.stops = &dst[:size][0], &stops[:size/8][0]
	}
	ok = x.outline.strip(chunk, x)
	x.stops, x.copy = nil, nil
	return x.outline.length + Block, ok
}

// IsASCII reports whether all that Strip has copied is ASCII.
func (x *Indexer) IsASCII() bool { return x.highBits == 0 }

// Tokens checks the chunk that Strip has read, which lies at an offset in the
// document, and appends its tokens to tape. Or it declines.
func (x *Indexer) Tokens(tape []uint32, offset int, last bool) (_ []uint32, ok bool) {
	if last {
		ok = x.outline.checkLast(x.values)
	} else {
		n := checkKernel(&x.outline, &grammar)
		x.values += n
		ok = n >= 0 && x.values <= 1
	}
	if !ok {
		return tape, false
	}
	first := len(tape)
	room := tape[first : first+x.outline.length+Block]
	tokens, brackets := tokenKernel(x, &grammar, &room[0], offset)
	tape = tape[:first+tokens]
	x.link(tape, uint32(first), x.brackets[:brackets])
	return tape, true
}

// link makes each opener's token lead to its closer.
//
// No branch could foresee which brackets close, so all are treated alike. Each
// links the innermost opener to itself, which is put right by the last to do so:
// that opener's own closer. And each is pushed, where only an opener stays.
func (x *Indexer) link(tape []uint32, first uint32, brackets []uint16) {
	const levels = uint(len(x.open))
	level, deepest := uint(x.level), uint(x.deepest)
	for _, b := range brackets {
		bracket := uint32(b) + 4*first
		tape[x.open[level%levels]] = Opener | bracket>>1
		level++
		x.open[level%levels] = bracket >> 2
		level -= 2 * uint(bracket&isCloser)
		deepest = max(deepest, level)
	}
	x.level, x.deepest = int(level), int(deepest)
}
