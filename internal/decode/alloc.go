package decode

import (
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
)

// blockSize bounds what keeping one piece of a result can keep alive.
const blockSize = 256

// A block is one allocation that the small pointer-free pieces of a call share.
// Text fills it from the bottom, and aligned values from the top.
type block struct {
	free  unsafe.Pointer
	room  int
	given int // to small pieces in this call, counting room
	need  int // what small pieces took in recent calls for the type, or 0
}

// A piece is at most this large, so that little of a block is left over.
const maxPiece = blockSize / 2

// newBlock starts a block for n bytes, and for more if the input from i on might need them.
func (d *Decoder) newBlock(n, i int) {
	size, taken := blockSize, d.given-d.room
	if left := d.Left(i); uint(left) < blockSize {
		size = min(size, n+left*3/4)
	}
	if taken+n <= d.need {
		size = min(size, d.need-taken+16)
	}
	size = (size + 15) &^ 15
	d.free, d.room, d.given = unsafe.Pointer(unsafe.SliceData(make([]uint64, size/8))), size, taken+size
	vector.Anticipate(d.free, size)
}

// needs remembers, for some types of target, how much of blocks their calls take.
// Without that, a small document with one short string would get a whole block.
type needs [64]uint16

func (n *needs) of(pl *plan) *uint16 {
	return &n[uintptr(unsafe.Pointer(pl))/unsafe.Sizeof(*pl)%uintptr(len(n))]
}

// endBlock ends a call's use of blocks. A need falls slowly, since running short costs an allocation.
func (d *Decoder) endBlock(need *uint16) {
	*need = uint16(min(max(d.given-d.room, d.need-d.need/16), math.MaxUint16))
	d.block = block{}
}

// clone returns a copy of text, which ends near cursor i. It has no spare capacity.
func (d *Decoder) clone(text []byte, i int) []byte {
	n := len(text)
	if n == 0 {
		return nil
	}
	switch {
	case n > maxPiece && n > d.room:
		return vector.Clone(text)
	case n > maxPiece:
		d.given -= n // it only fills room that happens to be left
	case n > d.room:
		d.newBlock(n, i)
	}
	piece := unsafe.Slice((*byte)(d.free), n)
	copy(piece, text)
	if d.room -= n; d.room > 0 { // a pointer must not rest past the end
		d.free = unsafe.Add(d.free, n)
	}
	return piece
}

// words returns room for n bytes, a multiple of 8 up to maxPiece, aligned for any type. It is not zeroed.
func (d *Decoder) words(n, i int) unsafe.Pointer {
	if n > d.room {
		d.newBlock(n, i)
	}
	d.room -= n
	return unsafe.Add(d.free, d.room)
}

// new allocates a zero value.
func (d *Decoder) new(pl *plan, i int) (p unsafe.Pointer) {
	switch {
	case pl.flat && !pl.pinned && pl.size-1 < 32:
		p = d.words(int(pl.size+7)&^7, i)
		for n := 0; n < int(pl.size); n += 8 {
			mem.Store64(p, n, 0)
		}
		return p
	case pl.kind == reflect.String:
		p = unsafe.Pointer(new(string))
	case pl.isTime:
		p = unsafe.Pointer(new(time.Time))
	default:
		p = reflect.New(pl.typ).UnsafePointer()
	}
	vector.Anticipate(p, int(pl.size))
	return p
}

// BoxString returns a string with a copy of text, which comes from the Scanner.
// A short one shares an allocation with its own bytes.
func BoxString(text []byte) any {
	switch n := len(text); {
	case n == 0 || n > 32:
		return string(text)
	case n <= 8:
		return boxWithin[[8]byte](text)
	case n <= 16:
		return boxWithin[[16]byte](text)
	}
	return boxWithin[[32]byte](text)
}

func boxWithin[A [8]byte | [16]byte | [32]byte](text []byte) any {
	box := new(struct {
		s     string
		bytes A
	})
	box.bytes = *(*A)(mem.Start(text))
	box.s = unsafe.String((*byte)(unsafe.Pointer(&box.bytes)), len(text))
	return mem.Join(mem.TypeOf(""), unsafe.Pointer(box))
}
