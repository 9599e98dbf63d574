package vector

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
)

// An Escaping says how to write text inside a JSON string. U+2028 and U+2029
// are always escaped.
type Escaping struct {
	// Table is for the characters in Marks, each at the index of its low four
	// bits, for one more in Also, and for all that are less than Below, which is at least 1.
	Marks       [16]byte
	Also, Below byte
	Table       string // from package tables
	// Invalid, unless it is empty, replaces each byte that is not part of valid UTF-8.
	Invalid string
}

const (
	// Slack is how far past their output kernels may write.
	Slack = 160
	// stint bounds the output of one call, since the scheduler cannot
	// interrupt assembly. It takes some tens of microseconds.
	stint = 128 << 10
	// piece is how much of a long string is escaped at a time.
	piece = 8 << 10
)

// Append appends s, escaped but not quoted. It may overwrite dst's spare capacity.
func (e *Escaping) Append(dst []byte, s string) []byte {
	if !Enabled {
		return e.appendGo(dst, s)
	}
	for len(s) > 0 {
		n := len(s)
		if n > piece {
			n = RuneStart(s, piece)
		}
		written := -1
		if room := cap(dst) - len(dst) - Slack; room >= n {
			written = escapeKernel(e, mem.End(dst), room, s[:n])
		}
		switch worst := n*len(`\u0000`) + Slack; {
		case written >= 0:
			dst = dst[:len(dst)+written]
		case cap(dst)-len(dst) < worst: // it may have been for want of room
			dst = slices.Grow(dst, max(len(dst), min(worst, cap(dst)-len(dst)+n+Slack)))
			continue
		default:
			dst = e.appendGo(dst, s[:n])
		}
		s = s[n:]
	}
	return dst
}

// RuneStart moves i, which is at least 3, back to where a character of s may start.
func RuneStart(s string, i int) int {
	for j := i; j > i-utf8.UTFMax; j-- {
		if utf8.RuneStart(s[j]) {
			return j
		}
	}
	return i
}

func (e *Escaping) appendGo(dst []byte, s string) []byte {
	p, from := mem.Start(mem.Bytes(s)), 0
	for i := 0; i < len(s); {
		if i+8 <= len(s) {
			w := mem.Load64(p, i)
			if w&0x80 != 0 {
				if n := wideRun(w); n > 0 {
					i += n
					continue
				}
			}
			suspects := suspect(w)
			for ; suspects == 0 && i+16 <= len(s); suspects = suspect(mem.Load64(p, i)) {
				i += 8
			}
			if suspects == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(suspects) >> 3
		} else if len(s) >= 8 && surelyPlain(mem.Load64(p, len(s)-8)) {
			break
		}
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 && e.Invalid != "" {
				dst, from = append(append(dst, s[from:i]...), e.Invalid...), i+1
			} else if r|1 == '\u2029' {
				dst, from = append(append(append(dst, s[from:i]...), `\u202`...), '8'+byte(r&1)), i+size
			}
			i += size - 1
		case c < e.Below || c == e.Also || c == e.Marks[c%16]:
			entry := e.Table[8*int(c):][:8]
			dst, from = append(append(dst, s[from:i]...), entry...), i+1
			dst = dst[:len(dst)-7+int(entry[7])]
		}
		i++
	}
	return append(dst, s[from:]...)
}

// wideRun returns the length of the two characters that w starts with, if both
// have two bytes or both three and they surely need no escape, and else 0.
func wideRun(w uint64) int {
	// Leads E0 and ED restrict the byte after them, and E2 starts U+2028.
	const plainLeads = 0xffff &^ (1<<0x0 | 1<<0x2 | 1<<0xd)
	switch {
	case w&0xc0e0c0e0 == 0x80c080c0 && w&0x1e != 0 && w&0x1e0000 != 0:
		return 4
	case w&0xc0c0f0c0c0f0 == 0x8080e08080e0 && plainLeads>>(w&15)&(plainLeads>>(w>>24&15))&1 != 0:
		return 6
	}
	return 0
}

// Plain reports whether s is ASCII that no Escaping changes.
func Plain(s string) bool {
	if len(s) < 8 {
		w := uint64('a' * ones)
		for i := range len(s) {
			w = w<<8 | uint64(s[i])
		}
		return surelyPlain(w)
	}
	p := mem.Start(mem.Bytes(s))
	for i := 0; i < len(s)-8; i += 8 {
		if !surelyPlain(mem.Load64(p, i)) {
			return false
		}
	}
	return surelyPlain(mem.Load64(p, len(s)-8))
}

// surelyPlain reports whether no Escaping changes any byte of w.
func surelyPlain(w uint64) bool { return suspect(w) == 0 }

// suspect sets the high bit of the first byte of w that some Escaping changes or
// that is not ASCII, and perhaps of later ones. Setting one bit makes the quote
// and & alike, and another < and >.
func suspect(w uint64) uint64 {
	return (w | (w - ' '*ones) | ((w | 4*ones) ^ '&'*ones - ones) | ((w | 2*ones) ^ '>'*ones - ones) | (w ^ '\\'*ones - ones)) & highs
}
