package wire

// Peek is Seek with a window of at most size bytes, which is quicker to load where
// little will be read. The window slides on to one of the usual size.
func (s *Scanner) Peek(offset, size int) int {
	data := s.Data
	s.Data = data[:offset+min(len(data)-offset, size)]
	i := s.load(offset)
	s.Data = data
	return i
}

// SkipInWindow is Skip for a value that ends at least margin bytes before the
// window does. It fails for any other. s has no Source.
func (s *Scanner) SkipInWindow(i, margin int) int {
	data := s.Data
	s.Data = data[:s.Offset(s.n)]
	i = s.Skip(i)
	s.Data = data
	if i > s.n-margin {
		return Failed
	}
	return i
}
