package encode

import (
	"math"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A builder collects the instructions of one program. It holds text back, so
// that all that comes before a field lands in one literal.
type builder struct {
	code  []instr
	size  uintptr // of the value that the program runs on
	depth int     // arrays and objects open

	// What the next instruction will take up.
	lead      lead
	leadDepth int
	literal   []byte
}

// text adds to the next literal.
func (b *builder) text(s string) { b.literal = append(b.literal, s...) }

// setLead starts a new instruction with the given lead.
func (b *builder) setLead(l lead) {
	b.flush()
	b.lead, b.leadDepth = l, b.depth
}

// flush makes an instruction of what has been held back, if anything.
func (b *builder) flush() {
	if b.lead != 0 || len(b.literal) > 0 {
		b.emit(opLiteral, 0, nil)
	}
}

// emit adds an instruction, which takes up what has been held back. The result
// is good until the next one is added.
func (b *builder) emit(op op, offset uintptr, d *details) *instr {
	for rest := b.literal; ; {
		in := instr{op: opLiteral, lead: b.lead, depth: uint8(b.depth)}
		if b.lead&leadNewline != 0 {
			in.depth = uint8(b.leadDepth) // the literal may have opened an object since
		}
		in.length = uint8(copy(in.literal[:], rest))
		rest, b.lead = rest[in.length:], 0
		if len(rest) > 0 || int(in.depth) != b.depth && op != opLiteral {
			b.code = append(b.code, in)
			continue
		}
		in.op, in.offset, in.details = op, uint32(offset), d
		b.code, b.literal = append(b.code, in), b.literal[:0]
		return &b.code[len(b.code)-1]
	}
}

// call adds an instruction that has f write the field.
func (b *builder) call(offset uintptr, f encodeFunc) *instr {
	return b.emit(opCall, offset, &details{call: f})
}

// jumpHere makes the instruction at index from jump to the next one that is added.
func (b *builder) jumpHere(from int) {
	b.code[from].jump = int32(len(b.code)-from) * instrSize
}

// finish ends the program, and returns it.
func (b *builder) finish() *instr {
	b.emit(opReturn, 0, nil)
	first := &b.code[0]
	bare := func(in *instr) bool { return in.mask == 0 && in.offset == 0 && in.length == 0 && in.lead == 0 }
	if len(b.code) == 2 && bare(first) && bare(&b.code[1]) {
		if first.op == opInt64 { // too little to pay for starting a machine
			first.details = &details{call: encodeInt64}
		}
		if d := first.details; d != nil && d.call != nil && d.skip == nil {
			first.traits |= wholeProgram
		}
	}
	for i := range b.code {
		if b.startsFour(i) {
			b.code[i].traits |= startsFour
		}
	}
	if !slices.ContainsFunc(b.code, runsProgram) {
		first.traits |= leadsNowhere
	}
	return first
}

// startsFour reports whether the instruction at index i can have that trait.
// The types of APIs have long rows of optional pointers, of which few are set.
func (b *builder) startsFour(i int) bool {
	first := &b.code[i]
	for n := range uint32(4) {
		in := &b.code[i]
		if in.mask != math.MaxUint64 || in.jump != first.jump || in.tested != first.tested+8*n {
			return false
		}
		i += int(in.jump / instrSize)
	}
	return true
}

func runsProgram(in instr) bool {
	const ops = uint32(1<<opSlice | 1<<opPointer | 1<<opArray | 1<<opInline | 1<<opAny | 1<<opInterface)
	return ops>>in.op&1 != 0 || in.op == opDeref && ops>>in.inner&1 != 0
}

// skipIf compiles body so that it is left out if skip holds for the field at an offset.
func (b *builder) skipIf(offset uintptr, skip func(field unsafe.Pointer) bool, body func()) {
	b.flush()
	start := len(b.code)
	body()
	b.flush()
	// A lone call of the same field can ask for itself, which spares the kernel a stop.
	first := &b.code[start]
	if len(b.code) == start+1 && first.op == opCall && first.offset == uint32(offset) && first.mask == 0 && first.details.skip == nil {
		first.details.skip = skip
		first.traits &^= nilIsNull
	} else {
		b.code = slices.Insert(b.code, start, instr{op: opSkipIf, offset: uint32(offset), details: &details{skip: skip}})
	}
	b.jumpHere(start)
}

// skipIfZero compiles body so that it is left out unless one of the given bits
// is set at an offset. There are at most eight bytes of bits.
func (b *builder) skipIfZero(offset uintptr, bits []byte, body func()) {
	if b.size < 8 { // there is no word to test
		b.skipIf(offset, func(p unsafe.Pointer) bool { return !anyBitSet(p, bits) }, body)
		return
	}
	b.flush()
	start := len(b.code)
	body()
	b.flush()
	// The first instruction has only one test and one place to jump to.
	end := int32(len(b.code)-start) * instrSize
	if first := &b.code[start]; first.mask != 0 || first.jump != 0 && first.jump != end {
		b.code = slices.Insert(b.code, start, instr{op: opLiteral})
	}

	// The word that is tested must lie within the value.
	tested := min(offset, b.size-8)
	var mask [8]byte
	copy(mask[offset-tested:], bits)
	first := &b.code[start]
	first.tested, first.mask = uint32(tested), mem.Load64(unsafe.Pointer(&mask), 0)
	b.jumpHere(start)
}

func anyBitSet(p unsafe.Pointer, bits []byte) bool {
	var set byte
	for i, c := range unsafe.Slice((*byte)(p), len(bits)) {
		set |= c & bits[i]
	}
	return set != 0
}

// bitsOf returns the bytes of v as they lie in memory.
func bitsOf[T any](v T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v)) }
