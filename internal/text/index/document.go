package index

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A Document is an Index of its own copy of a text. It takes at most 5⅛ bytes
// for each byte of that: the copy, a token and one bit.
type Document struct {
	Index

	// stops has a bit for each quote, backslash and byte of invalid UTF-8, and may for others.
	// If the first after a string's opening quote is a quote, there is nothing to decode.
	// Eight bytes can be read from any byte of it that stands for Text.
	stops []byte
}

// padding follows a Document's Text, beyond its length, and makes that a wire.Padded.
const padding = "                "

// Parse is [Index.Build] for a copy of text. It uses d's memory again.
func (d *Document) Parse(text []byte, maxDepth int) bool {
	if len(text) > MaxSize {
		return false
	}
	blocks := (len(text)+len(padding))/vector.Block + 1
	own := slices.Grow(d.Text[:0], blocks*vector.Block)[:blocks*vector.Block]
	d.stops = slices.Grow(d.stops[:0], 8*blocks+8)[:8*blocks+8]

	d.Text = text
	ok := d.buildByKernels(maxDepth, own, d.stops)
	if !ok {
		ok = d.buildByScanner(maxDepth)
		copyAndMark(own, d.stops, text)
	}
	*(*[len(padding)]byte)(own[len(text):]) = [len(padding)]byte([]byte(padding))
	d.Text = own[:len(text)]
	return ok
}

// copyAndMark copies text to dst and marks its stops, where no vector.Indexer does that.
func copyAndMark(dst, stops, text []byte) {
	const chunk = 4096
	var tokens [chunk/8 + 8]byte // not needed
	for start := 0; start < len(text); start += chunk {
		end := min(start+chunk, len(text))
		ascii := vector.Mark(dst[start:], text[start:end], stops[start/8:], tokens[:])
		if !ascii {
			markInvalid(stops, text, start, end)
		}
	}
}

// markInvalid checks the chunk of text between two offsets. If that is not UTF-8,
// all its bytes that are not ASCII become stops.
func markInvalid(stops, text []byte, start, end int) {
	if vector.ValidUTF8(text[characterStart(text, start):characterStart(text, end)]) {
		return
	}
	for i := start; i < end; i++ {
		stops[i/8] |= text[i] >> 7 << (i % 8)
	}
}

// characterStart moves the start or end of a chunk back to the start of the character that it cuts, if it cuts one.
func characterStart(text []byte, offset int) int {
	if offset == 0 || offset == len(text) {
		return offset
	}
	return vector.RuneStart(mem.String(text), offset)
}

// CopyTo makes dst a copy of d, in one allocation of just the size that it needs.
func (d *Document) CopyTo(dst *Document) {
	tape := unsafe.Slice((*byte)(unsafe.Pointer(&d.tape[0])), 4*len(d.tape))
	text := d.Text[:len(d.Text)+len(padding)]
	// The tape comes first, where an allocation of this size is aligned.
	all := bytes.Join([][]byte{tape, d.stops, text}, nil)
	dst.tape = unsafe.Slice((*uint32)(mem.Start(all)), len(d.tape))
	dst.stops = all[len(tape):][:len(d.stops)]
	dst.Text = all[len(tape)+len(d.stops):][:len(d.Text)]
	dst.Depth, dst.anchors = d.Depth, slices.Clone(d.anchors)
}

// Held returns how many bytes of memory d keeps.
func (d *Document) Held() int {
	return cap(d.Text) + cap(d.stops) + 4*cap(d.tape) + 8*cap(d.anchors)
}

// marksPerLoad is how many stops one load yields, whichever bit it starts at.
const marksPerLoad = 56

// String returns what the key or string t decodes to. With mayShare, that can be a view of Text.
func (d *Document) String(t Token, mayShare bool) string {
	start := d.entry(t) + 1
	stop := start
	for {
		marks := mem.Load64(mem.Start(d.stops), int(stop/8)) >> (stop % 8)
		if marks != 0 {
			stop += uint32(bits.TrailingZeros64(marks))
			break
		}
		stop += marksPerLoad
	}
	if d.byteAt(stop) == '"' && mayShare {
		return mem.String(d.Text)[start:stop]
	}
	return d.newString(t, stop)
}

// newString is the rest of String, which has found the first stop.
func (d *Document) newString(t Token, stop uint32) string {
	if d.Text[stop] == '"' {
		return string(d.Text[d.tape[t]+1 : stop])
	}
	return decodeString(d.Raw(t))
}

func (d *Document) padded() wire.Padded { return wire.Padded{Start: mem.Start(d.Text)} }

// Uint returns the number t if Unmarshal would store it in a uint64.
func (d *Document) Uint(t Token) (uint64, bool) {
	if v, next := d.padded().TryUint(int(d.entry(t))); next != 0 {
		return v, true
	}
	return parseInteger(d.Raw(t), strconv.ParseUint)
}

// Int returns the number t if Unmarshal would store it in an int64.
func (d *Document) Int(t Token) (int64, bool) {
	digits, sign := int(d.entry(t)), int64(1)
	if d.Text[digits] == '-' {
		digits, sign = digits+1, -1
	}
	if v, next := d.padded().TryUint(digits); next != 0 && v <= math.MaxInt64 {
		return sign * int64(v), true
	}
	return parseInteger(d.Raw(t), strconv.ParseInt)
}

// parseInteger turns fractions away itself, since strconv's error costs two allocations.
func parseInteger[T int64 | uint64](text []byte, parse func(string, int, int) (T, error)) (T, bool) {
	if bytes.IndexByte(text, '.') >= 0 {
		return 0, false
	}
	v, err := parse(mem.String(text), 10, 64)
	if err != nil {
		return 0, false
	}
	return v, true
}

// Float returns the float64 nearest to the number t, unless that is out of range.
func (d *Document) Float(t Token) (float64, bool) {
	if f, next := d.padded().TryFloat(int(d.entry(t))); next != 0 {
		return f, true
	}
	f, err := strconv.ParseFloat(mem.String(d.Raw(t)), 64)
	if err != nil {
		return 0, false
	}
	return f, true
}
