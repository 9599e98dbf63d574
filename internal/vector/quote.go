package vector

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// AppendQuoted is Append between quotes.
func (e *Escaping) AppendQuoted(dst []byte, s string) []byte {
	if room := cap(dst) - len(dst) - Slack; room >= 0 {
		n := e.TryQuote(mem.End(dst), room, s)
		if n >= 0 {
			return dst[:len(dst)+n]
		}
	}
	dst = append(dst, '"')
	if len(s) <= maxShort && Plain(s) { // Append would make room for the kernel
		dst = append(dst, s...)
	} else {
		dst = e.Append(dst, s)
	}
	return append(dst, '"')
}

// maxShort is the length up to which two words cost less than a call of the kernel.
const maxShort = 16

// TryQuote is the quick attempt at AppendQuoted. It writes at out, which has
// room and then Slack, and returns how much. It returns -1 if s is too long or
// holds something rare, and always if s is not valid UTF-8.
func (e *Escaping) TryQuote(out unsafe.Pointer, room int, s string) int {
	n, in := len(s), unsafe.Pointer(unsafe.StringData(s))
	*(*byte)(out) = '"'
	out = unsafe.Add(out, 1)

	// A short string is copied as two pieces that overlap.
	var suspects uint64
	switch {
	case n > maxShort:
		suspects = 1
	case n >= 8:
		first, last := mem.Load64(in, 0), mem.Load64(in, n-8)
		mem.Store64(out, 0, first)
		mem.Store64(out, n-8, last)
		suspects = suspect(first) | suspect(last)
	case n >= 4:
		first, last := mem.Load32(in, 0), mem.Load32(in, n-4)
		mem.Store64(out, 0, first)
		mem.Store64(out, n-4, last)
		suspects = suspect(first<<32 | last)
	case n > 0:
		first, middle, last := uint64(s[0]), uint64(s[n/2]), uint64(s[n-1])
		word := first | middle<<8 | last<<16
		mem.Store64(out, 0, word)
		suspects = suspect(word | 'a'*ones>>24<<24)
	}

	switch {
	case suspects == 0:
	case n > min(room, piece):
		return -1
	case Enabled:
		n = escapeKernel(e, out, room, s)
		if n < 0 {
			return -1
		}
	case Plain(s):
		copy(unsafe.Slice((*byte)(out), n), s)
	default:
		return -1
	}
	*(*byte)(unsafe.Add(out, n)) = '"'
	return n + len(`""`)
}
