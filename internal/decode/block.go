package decode

import (
	"math"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

const (
	// blockSize bounds what keeping one piece of a result can keep alive.
	blockSize = 256
	// maxPiece is the most that one piece takes, so that little of a block is left over.
	maxPiece = blockSize / 2
	// tinySize is what the allocator serves from a block of its own, and quicker than it makes ours.
	tinySize = 16
	// arenaBlockSize is how much of an arena is taken at a time. There all lives as long.
	arenaBlockSize = 16 << 10
)

// A block is one allocation that the small pointer-free pieces of a call share.
// Text fills it from the bottom, and aligned values from the top.
type block struct {
	free  unsafe.Pointer
	room  int
	given int // bytes of all blocks so far in this call, so given-room have been used
	need  int // what small pieces took in recent calls for the type, or 0
}

// needs remembers, for some types of target, how much of blocks their calls take.
// Without that, a small document with one short string would get a whole block.
type needs [64]uint16

func (n *needs) of(pl *plan) *uint16 {
	return &n[uintptr(unsafe.Pointer(pl))/unsafe.Sizeof(*pl)%uintptr(len(n))]
}

// beginBlocks starts a call's use of blocks, for a target whose plan is pl.
func (d *Decoder) beginBlocks(pl *plan) { d.need = int(*d.needs.of(pl)) }

// endBlocks ends it. A need falls slowly, since running short costs an allocation.
func (d *Decoder) endBlocks(pl *plan) {
	if d.given == 0 {
		return
	}
	taken := d.given - d.room
	*d.needs.of(pl) = uint16(min(max(taken, d.need-d.need/16), math.MaxUint16))
	d.block = block{}
}

// newBlock starts a block for n bytes, and for more if the input from i on might need them.
func (d *Decoder) newBlock(n, i int) {
	size, taken, left := blockSize, d.given-d.room, max(d.Left(i), 0)
	if d.Arena != nil {
		size = (n + min(left+maxPiece, arenaBlockSize)) &^ 7
		d.free, d.room, d.given = d.Arena.Bytes(size), size, taken+size
		return
	}
	if left < blockSize {
		size = min(size, n+left*3/4)
	}
	if taken+n <= d.need {
		size = min(size, d.need-taken+16)
	}
	size = (size + 15) &^ 15
	d.free = unsafe.Pointer(unsafe.SliceData(make([]uint64, size/8)))
	d.room, d.given = size, taken+size
	vector.PrefetchNext(d.free, size)
}

// clone returns a copy of text, which ends near cursor i. It has no spare capacity.
func (d *Decoder) clone(text []byte, i int) []byte {
	n := len(text)
	switch {
	case n == 0:
		return nil
	case n > maxPiece && n > d.room:
		return d.cloneAlone(text)
	case n > maxPiece:
		d.given -= n // it only fills room that happens to be left
	case n > d.room && max(d.need, d.given+n) < tinySize && d.Arena == nil:
		d.given += n
		return vector.Clone(text)
	case n > d.room:
		d.newBlock(n, i)
	}
	piece := unsafe.Slice((*byte)(d.free), n)
	copy(piece, text)
	d.room -= n
	if d.room > 0 { // a pointer must not rest past the end
		d.free = unsafe.Add(d.free, n)
	}
	return piece
}

// cloneAlone is clone for a text that is too long for the block.
func (d *Decoder) cloneAlone(text []byte) []byte {
	if d.Arena == nil {
		return vector.Clone(text)
	}
	piece := unsafe.Slice((*byte)(d.Arena.Bytes(len(text))), len(text))
	copy(piece, text)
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

// storeString reads the string at i into *target, which it leaves alone on failure.
// This is the quick attempt, for up to 64 plain bytes that fit the block.
func (d *Decoder) storeString(target *string, i int) int {
	i++
	end := d.NextSpecialByte(i)
	n, to := end-i, d.free
	second := (n - 1) &^ 31 // where the last 32 bytes start, or negative
	if d.At(end) != '"' || uint(second) > 32 || second+32 >= d.room || d.ZeroCopy {
		return d.storeAnyString(target, i, end)
	}
	// Copying one part twice is quicker than guessing wrong whether there are two.
	mem.Copy32(to, d.Addr(i))
	mem.Copy32(unsafe.Add(to, second), d.Addr(i+second))
	d.free = unsafe.Add(to, n)
	d.room -= n
	*target = unsafe.String((*byte)(to), n)
	return end + 1
}

// storeAnyString is the complete function behind storeString, for a string whose
// text starts at i and has its first special byte at end.
func (d *Decoder) storeAnyString(target *string, i, end int) int {
	switch {
	case d.At(end) != '"':
		text, next := d.Unescape(i)
		if next != wire.Failed {
			*target = mem.String(d.clone(text, next))
		}
		return next
	case d.ZeroCopy:
		*target = mem.String(d.Data[d.Offset(i):d.Offset(end)])
	default:
		*target = mem.String(d.clone(d.Text(i, end), end))
	}
	return end + 1
}
