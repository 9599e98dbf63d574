package vector

// An Outline checks JSON without a branch for each token. It either accepts the
// text or declines. Its twin is the Scanner of package wire, which then takes
// over, and finds out whether the text is wrong or merely deep.
//
// It works on one chunk of text at a time, in passes:
//
//  1. stripKernel checks the strings and strips the text to a skeleton, which has
//     a code for each byte that is neither white space nor inside a string. A string
//     shrinks to its opening quote, so most documents shrink to a fifth or less.
//  2. checkKernel checks the skeleton. Nearly all of the grammar is now a matter
//     of which codes may not follow each other. The rest takes a stack of bits for
//     the brackets, and additions that carry a bit along a run of digits.
//  3. For Scan, locateKernel finds the outermost members in the text again. For
//     an [Indexer], tokenKernel does so for every token.
//
//nolint:unused // the kernels use the fields
type Outline struct {
	// skeleton has its first code at index Block. The codes before that are the last of the chunk before.
	skeleton [Block + MaxOutline + 2*Block]byte
	kept     [MaxOutline / Block]uint64 // a bit for each byte of the chunk that is in the skeleton
	starts   [MaxOutline/2 + 2]uint16   // of the outermost members: in the skeleton, and then in the chunk
	outlineState
}

// outlineState is what one chunk hands on to the next.
//
//nolint:unused // the kernels use the fields
type outlineState struct {
	length int // of the skeleton, in codes

	inString   uint64 // all ones if the next byte is inside a string
	afterSpace uint64 // 1 if the last byte was white space
	escaping   uint64 // bit 0 is set if the next byte is escaped; the bits above mark the hex digits that are due

	stack uint64 // under a leading 1, a bit for each open level, set for an object

	afterKey   uint64 // 1 if the last code was a key
	inFraction uint64 // 1 if the last codes were a point and digits
	inExponent uint64 // 1 if they were an e and digits
}

const (
	// MaxOutline is the size of a chunk, and so the longest text for one call of Scan.
	MaxOutline = 256 * Block
	// OutlineDepth is the nesting, counted from where it started, at which an Outline declines.
	OutlineDepth = 62

	// lookBack is how many earlier codes the kernels may read.
	lookBack = 4
)

// CanOutline reports whether an Outline or an Indexer may be used.
func CanOutline() bool { return Enabled && wide }

// Reset starts at a member of an object, or else at an element of an array.
func (o *Outline) Reset(object bool) {
	grammarOnce.Do(grammar.build)
	o.outlineState = outlineState{stack: 0b10}
	if object {
		o.stack = 0b11
	}
	comma := grammar.codes[',']
	*o.codesBefore(0) = [lookBack]byte{comma, comma, comma, comma}
}

// codesBefore returns the codes that precede a place in the skeleton.
func (o *Outline) codesBefore(place int) *[lookBack]byte {
	return (*[lookBack]byte)(o.skeleton[Block+place-lookBack:])
}

// strip makes the skeleton of the next chunk, which is not empty. x is nil or o's Indexer.
func (o *Outline) strip(chunk []byte, x *Indexer) bool {
	*o.codesBefore(0) = *o.codesBefore(o.length)
	return stripKernel(o, &grammar, chunk, x)
}

// Scan goes on after Reset with the next chunk of the array or object. Unless that
// is the last, its length is a multiple of Block. Scan returns the offset in chunk
// of each member that starts there, and then that of the final closer if it is there.
//
// It declines all bad JSON before that closer, and may decline for what comes after it.
func (o *Outline) Scan(chunk []byte) (starts []uint16, ok bool) {
	if !o.strip(chunk, nil) {
		return nil, false
	}
	n := checkKernel(o, &grammar)
	if n <= 0 {
		return nil, n == 0
	}
	locateKernel(o, n)
	return o.starts[:n], true
}

// Accepts reports whether doc is one JSON value, less deep than OutlineDepth.
func (o *Outline) Accepts(doc []byte) bool {
	o.Reset(false)
	for values := 0; len(doc) > 0; {
		chunk := doc[:min(len(doc), MaxOutline)]
		doc = doc[len(chunk):]
		if !o.strip(chunk, nil) {
			break
		}
		if len(doc) == 0 {
			return o.checkLast(values)
		}
		n := checkKernel(o, &grammar)
		values += n
		if n < 0 || values > 1 {
			break
		}
	}
	return false
}

// checkLast checks the last skeleton of a document, given how many values have
// started in earlier ones. The kernel knows only members, so a document is read as
// the elements of an array, whose closer is added here. There must be just one.
func (o *Outline) checkLast(values int) bool {
	closer := o.length
	o.skeleton[Block+closer] = grammar.codes[']']
	o.length++
	n := checkKernel(o, &grammar)
	o.length--
	return n > 0 && values+n-1 == 1 && int(o.starts[n-1]) == closer && o.inString == 0
}
