//go:build !purego

package vector

// stripKernel makes the skeleton of chunk and sets o.length. It reports false for
// a bad string. It fills o.kept or, unless x is nil, the lists and outputs of x.
//
//go:noescape
func stripKernel(o *Outline, t *rules, chunk []byte, x *Indexer) bool

// checkKernel checks the skeleton as far as the final closer. It returns how
// many places it has written to o.starts, or -1 to decline.
//
//go:noescape
func checkKernel(o *Outline, t *rules) int

// locateKernel turns the first n of o.starts from places in the skeleton into offsets in the chunk.
//
//go:noescape
func locateKernel(o *Outline, n int)

// tokenKernel writes the offset of each token in the skeleton to tape, which has room for
// a Block more than there are codes. It fills x.brackets, and returns both counts.
//
//go:noescape
func tokenKernel(x *Indexer, t *rules, tape *uint32, offset int) (tokens, brackets int)
