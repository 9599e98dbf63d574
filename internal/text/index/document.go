package index

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A Document is an Index of its own copy of a text. It takes at most 5⅛ bytes
// for each byte of that: the copy, a token and one bit.
type Document struct {
	Index

	// stops has a bit for each quote and backslash, and may for control bytes. If the
	// first after a string's opening quote is a quote, the string has no escapes.
	// Eight bytes can be read from any byte of it that stands for Text.
	stops []byte

	// Text that is not ASCII is checked string by string, as long as few are read.
	// After checksLeft of those, all of it is checked at once.
	isUTF8     atomic.Bool
	checksLeft atomic.Int32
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
	ok, ascii := d.buildByKernels(maxDepth, own, d.stops)
	if !ok {
		ok = d.buildByScanner(maxDepth)
		ascii = copyAndMark(own, d.stops, text)
	}
	*(*[len(padding)]byte)(own[len(text):]) = [len(padding)]byte([]byte(padding))
	d.Text = own[:len(text)]
	d.startChecks(ascii)
	return ok
}

// copyAndMark copies text to dst and marks its stops, where no vector.Indexer does that.
func copyAndMark(dst, stops, text []byte) (ascii bool) {
	const chunk = 4096
	var tokens [chunk/8 + 8]byte // not needed
	ascii = true
	for start := 0; start < len(text); start += chunk {
		end := min(start+chunk, len(text))
		if !vector.Mark(dst[start:], text[start:end], stops[start/8:], tokens[:]) {
			ascii = false
		}
	}
	return ascii
}

// startChecks notes whether a new Text is known to be UTF-8.
func (d *Document) startChecks(isUTF8 bool) {
	if d.isUTF8.Load() != isUTF8 { // a store takes as long as a tenth of a small document
		d.isUTF8.Store(isUTF8)
	}
	if !isUTF8 {
		const few, bytesPerCheck = 6, 8 << 10
		d.checksLeft.Store(int32(few + len(d.Text)/bytesPerCheck))
	}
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
	dst.startChecks(d.isUTF8.Load())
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
	if d.byteAt(stop) == '"' && mayShare && d.isUTF8.Load() {
		return mem.String(d.Text)[start:stop]
	}
	return d.otherString(t, stop, mayShare)
}

// otherString is the rest of String, which has found the first stop.
func (d *Document) otherString(t Token, stop uint32, mayShare bool) string {
	text := d.Text[d.tape[t]+1 : stop]
	switch {
	case d.Text[stop] != '"' || !d.isUTF8.Load() && !d.check(text):
		return decodeString(d.Raw(t))
	case mayShare:
		return mem.String(text)
	}
	return string(text)
}

// check reports whether a part of Text is UTF-8, where that is not known of the whole.
func (d *Document) check(part []byte) bool {
	if d.checksLeft.Load() >= 0 && d.checksLeft.Add(-1) == -1 {
		d.isUTF8.Store(vector.ValidUTF8(d.Text))
	}
	return vector.ValidUTF8(part)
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
