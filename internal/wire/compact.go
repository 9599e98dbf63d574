package wire

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/vector"
)

// AppendCompact appends src without white space, or reports false and appends
// nothing if it is not JSON.
func AppendCompact(dst, src []byte) ([]byte, bool) { return AppendRaw(dst, src, &RawRules{}, 0) }

// RawRules say what [AppendRaw] checks and changes beyond syntax and white space.
type RawRules struct {
	Escaping          *Escaping // nil, or one that is for text that is JSON already
	RejectDuplicates  bool
	RejectInvalidUTF8 bool
}

// AppendRaw is AppendCompact for a value that goes within level arrays or
// objects, which count towards its depth.
func AppendRaw(dst, src []byte, rules *RawRules, level int) ([]byte, bool) {
	s := borrow(src, rules.RejectDuplicates || rules.RejectInvalidUTF8)
	s.RejectDuplicates, s.RejectInvalidUTF8 = rules.RejectDuplicates, rules.RejectInvalidUTF8
	s.Depth -= level
	spaceless := len(src) <= windowSize && s.spaceless()
	if !s.Valid() {
		s.Return()
		return dst, false
	}
	e := rules.Escaping
	switch {
	case spaceless && e == nil:
		dst = append(dst, src...)
	case spaceless:
		dst = e.Append(dst, mem.String(src))
	case e == nil:
		dst = s.compact(dst)
	default:
		s.scratch = s.compact(pool.Grow(s.scratch[:0], len(src)+2*vector.Block))
		dst = e.Append(dst, mem.String(s.scratch))
	}
	s.Return()
	return dst, true
}

// spaceless reports whether the window has no white space, not even in strings.
func (s *Scanner) spaceless() bool {
	for i := 0; i < s.n; i += vector.Block {
		if mem.Load64(unsafe.Pointer(&s.window.tokens), i/8) != 1<<64-1 {
			return false
		}
	}
	return true
}

// IsPlainScalar reports whether src is a number, a keyword, or a short string of
// ASCII that needs no escapes, as the output of most MarshalJSON methods is.
func IsPlainScalar(src []byte) bool {
	n := len(src)
	if n < 2 || src[0] != '"' {
		return IsNumber(src) || string(src) == "null" || string(src) == "true" || string(src) == "false"
	}
	return n <= 64 && src[n-1] == '"' && vector.Plain(mem.String(src[1:n-1]))
}

// compact appends Data, which is valid JSON, without its white space. It takes 64
// bytes at a time, and works out from the marks which of them lie in strings.
func (s *Scanner) compact(dst []byte) []byte {
	// The check marks bad bytes, and characters that the window cuts. Those would pass for quotes.
	if s.CheckUTF8 {
		s.CheckUTF8 = false
		if s.utf8End < s.n {
			s.load(0)
		}
	}
	dst = slices.Grow(dst, s.Left(s.Seek(0))+2*vector.Block)
	var inString uint64 // all ones if the next byte lies in one
	for escaped, more := false, true; more; _, more = s.slide(s.n) {
		escaped = s.unmarkEscapes(escaped)
		out, n := mem.End(dst), 0
		for i := 0; i < s.n; i += vector.Block {
			// Of the stops that are no white space, only quotes remain.
			tokens := mem.Load64(unsafe.Pointer(&s.window.tokens), i/8)
			strings := parity(mem.Load64(unsafe.Pointer(&s.window.specials), i/8)&tokens) ^ inString
			inString = uint64(int64(strings) >> 63)
			keep := tokens | strings
			if left := s.n - i; left < vector.Block {
				keep &= 1<<left - 1
			}
			for keep != 0 {
				from, filled := bits.TrailingZeros64(keep), keep|(keep-1)
				keep &= filled + 1
				mem.Copy32(unsafe.Add(out, n), s.Addr(i+from))
				mem.Copy32(unsafe.Add(out, n+32), s.Addr(i+from+32))
				n += bits.TrailingZeros64(^filled) - from
			}
		}
		dst = dst[:len(dst)+n]
	}
	return dst
}

// unmarkEscapes takes each backslash and what it escapes out of the stops. It is
// told whether the window's first byte is escaped, and tells that of the next window.
func (s *Scanner) unmarkEscapes(escaped bool) bool {
	i := 0
	if escaped {
		s.window.specials[0], i = s.window.specials[0]&^1, 1
	}
	for ; i < s.n; i += 2 {
		if s.At(i) != '\\' {
			n := bytes.IndexByte(s.window.text[i:s.n], '\\')
			if n < 0 {
				return false
			}
			i += n
		}
		s.window.specials[i/8] &^= 1 << (i % 8)
		s.window.specials[(i+1)/8] &^= 1 << ((i + 1) % 8)
	}
	return i > s.n
}

// parity sets each bit that has an odd number of set bits at or below it.
func parity(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}

// HasOptionalEscapes reports whether src may have a string that [AppendString]
// would spell in another way. That is so for \/ and for most escapes with \u.
func HasOptionalEscapes(src []byte) bool {
	for {
		i := bytes.IndexByte(src, '\\')
		if i < 0 || i+1 == len(src) {
			return false
		}
		if src[i+1] == '/' || src[i+1] == 'u' {
			return true
		}
		src = src[i+2:]
	}
}
