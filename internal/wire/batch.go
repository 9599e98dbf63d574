package wire

// A Batch hands a Scanner a run of short documents, such as lines, that lie in
// one buffer with white space between them. The Scanner then fills its window
// once for many of them. The zero Batch has nothing in the window.
type Batch struct {
	start, end int  // the part of the buffer that the window holds
	loads      uint // the Scanner's count, which tells whether it still does
}

// Reset is s.Reset(buffer[start:end]). The documents must come in order, and s
// must read nothing else meanwhile. Once the buffer changes, a new Batch is needed.
func (b *Batch) Reset(s *Scanner, buffer []byte, start, end int) int {
	if end-start > windowSize/8 { // reading ahead would often be in vain
		*b = Batch{}
		return s.Reset(buffer[start:end])
	}
	if end >= b.end || s.window == nil || s.loads != b.loads {
		s.Reset(buffer[start:])
		*b = Batch{start, start + s.n, s.loads}
	}
	i, n := start-b.start, end-b.start
	s.Data, s.start, s.n = buffer[start:end], -i, n
	s.ClearFailure()
	s.window.text[n] = 0
	s.window.specials[n/8] |= 1 << (n % 8)
	s.window.tokens[n/8] |= 1 << (n % 8)
	return i
}
