package wire

import (
	"math/bits"

	"github.com/briskgo/brisk/internal/tables"
)

// TryUint is the quick attempt at a number that is all digits. It declines by
// returning cursor 0.
func (p Padded) TryUint(i int) (v uint64, next int) {
	first := p.Word(i)
	v, n := leadingDigits(first)
	for next = i; n == 8; {
		var part uint64
		next += 8 // a constant, so that this load need not wait for n
		part, n = leadingDigits(p.Word(next))
		v = v*tables.Tens[n] + part
	}
	next += n
	// After a leading zero, no more digits may come.
	if more := uint(next - i - 1); more >= maxDigits || more > uint(first&0xf)<<5 || continuesNumber[p.At(next)] {
		return 0, 0
	}
	return v, next
}

// TryUints is TryUint for a run of short numbers that each have a comma right
// after them. It stores them in list from the nth on, and returns the new n and
// the cursor of the first value that it left.
func (s *Scanner) TryUints(list []uint64, n, i int) (_, next int) {
	for long := n + longRun; uint(n) < uint(len(list)); n++ {
		if n == long {
			return s.tryManyUints(list, n, i)
		}
		first := s.Word(i)
		v, count := leadingDigits(first)
		// The last test refuses no digits at all, and more after a leading zero.
		if s.At(i+count) != ',' || s.At(i+count+1) <= ' ' || uint64(count-1) > first&0xf<<3 {
			break
		}
		list[n], i = v, i+count+1
	}
	return n, i
}

// longRun is how many numbers suggest that enough follow to pay for tryManyUints'
// bitmap. They also put a whole word behind the cursor.
const longRun = 4

// byCount holds, for each count of digits, the mask of their values at the end
// of a word, and the least number that has no leading zero. None is not a number.
var byCount = [...]struct{ mask, least uint64 }{
	{0, 1}, {0x0f << 56, 0}, {0x0f0f << 48, 1e1}, {0x0f0f0f << 40, 1e2}, {0x0f0f0f0f << 32, 1e3},
	{0x0f0f0f0f0f << 24, 1e4}, {0x0f0f0f0f0f0f << 16, 1e5}, {0x0f0f0f0f0f0f0f << 8, 1e6}, {0x0f * ones, 1e7},
}

// tryManyUints finds the ends of the numbers 64 bytes at a time, so that reading
// one does not wait for the one before.
func (s *Scanner) tryManyUints(list []uint64, n, i int) (_, next int) {
	for base := i; base-i < len(byCount); base += 64 {
		var ends uint64
		for k := 56; k >= 0; k -= 8 { // the multiply gathers a word's high bits in its top byte
			ends = ends<<8 | nonDigits(s.Word(base+k)^zeroChars)*0x0002040810204081>>56
		}
		for ; ends != 0; ends &= ends - 1 {
			end := base + bits.TrailingZeros64(ends)
			count := uint(end - i)
			if uint(n) >= uint(len(list)) || count >= uint(len(byCount)) || s.At(end) != ',' {
				return n, s.SkipSpace(i)
			}
			v := joinPairs(s.Word(end-8) & byCount[count].mask * pair)
			if v < byCount[count].least {
				return n, s.SkipSpace(i)
			}
			list[n], n, i = v, n+1, end+1
		}
	}
	return n, i
}
