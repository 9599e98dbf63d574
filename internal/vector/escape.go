package vector

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/mem"
)

// An Escaping says how to write text inside a JSON string.
type Escaping struct {
	// Table is for the characters in Marks, each at the index of its low four
	// bits, for one more in Also, and for all that are less than Below, which is at least 1.
	Marks       [16]byte
	Also, Below byte
	Table       string // from package tables
	// KeepSeparators leaves U+2028 and U+2029, which end a line in JavaScript, as they are.
	KeepSeparators bool
	// Invalid, unless it is empty, replaces each byte that is not part of valid UTF-8.
	Invalid string
}

const (
	// Slack is how far past their output kernels may write.
	Slack = 160
	// MaxBytesPerCall bounds the output of one call of a kernel, since the
	// scheduler cannot interrupt assembly. It takes some tens of microseconds.
	MaxBytesPerCall = 128 << 10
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
			dst = e.appendAroundSeparators(dst, s[:n])
		}
		s = s[n:]
	}
	return dst
}

// appendAroundSeparators is for a piece that the kernel has declined. That of
// arm64 declines U+2028 and U+2029, so it gets the text between one and the
// next. dst has room for the longest escape of every byte.
func (e *Escaping) appendAroundSeparators(dst []byte, s string) []byte {
	for {
		end := indexSeparator(s)
		written := 0
		if end > 0 {
			written = escapeKernel(e, mem.End(dst), cap(dst)-len(dst)-Slack, s[:end])
		}
		if written < 0 { // invalid UTF-8
			return e.appendGo(dst, s)
		}
		dst = dst[:len(dst)+written]
		if end == len(s) {
			return dst
		}
		dst = e.appendSeparator(dst, s[end:])
		s = s[end+separatorSize:]
	}
}

// separatorSize is the length of U+2028 and U+2029 in UTF-8: E2 80 A8 and E2 80 A9.
const separatorSize = 3

// indexSeparator returns where the first U+2028 or U+2029 of s starts, or len(s).
func indexSeparator(s string) int {
	for i := 0; ; i++ {
		skipped := strings.IndexByte(s[i:], 0xe2)
		i += skipped
		if skipped < 0 || i+separatorSize > len(s) {
			return len(s)
		}
		if s[i+1] == 0x80 && s[i+2]|1 == 0xa9 {
			return i
		}
	}
}

// appendSeparator appends the U+2028 or U+2029 that s starts with.
func (e *Escaping) appendSeparator(dst []byte, s string) []byte {
	if e.KeepSeparators {
		return append(dst, s[:separatorSize]...)
	}
	return append(dst, '\\', 'u', '2', '0', '2', '8'+s[2]&1)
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
				dst = append(dst, s[from:i]...)
				dst = append(dst, e.Invalid...)
				from = i + 1
			} else if r|1 == '\u2029' {
				dst = append(dst, s[from:i]...)
				dst = e.appendSeparator(dst, s[i:])
				from = i + size
			}
			i += size - 1
		case c < e.Below || c == e.Also || c == e.Marks[c%16]:
			entry := e.Table[8*int(c):][:8]
			dst = append(dst, s[from:i]...)
			dst = append(dst, entry...)
			dst = dst[:len(dst)-7+int(entry[7])] // the last byte tells how much longer than 1 the escape is
			from = i + 1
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
