package vector

import (
	"math/bits"

	"github.com/briskgo/brisk/internal/mem"
)

// MaxRanked is the most words that Sort takes by vector. Comparing each with
// all the others has no branch to mispredict, and wins up to about here.
const MaxRanked = 128

const maxRankedInGo = 32

// Sort writes words, which all differ, to dst in ascending order. It may overwrite
// words, which has spare capacity for eight more. dst is as long as words.
func Sort(dst, words []int64) {
	switch {
	case hasSort && Enabled && len(words) <= MaxRanked:
		sortKernel(&dst[0], words)
	case len(words) <= maxRankedInGo:
		for _, w := range words {
			place := 0
			for _, other := range words {
				place += int(mem.Bit(other < w))
			}
			dst[place] = w
		}
	default:
		spread(dst, words)
	}
}

// spread is Sort by the highest eight bits in which the words differ, and then within each such bucket.
func spread(dst, words []int64) {
	var differ int64
	for _, w := range words {
		differ |= w ^ words[0]
	}
	shift := max(bits.Len64(uint64(differ))-8, 0) & 63
	bucket := func(w int64) uint8 { return uint8((uint64(w) ^ 1<<63) >> shift) }
	var ends [256]int
	for _, w := range words {
		ends[bucket(w)]++
	}
	start := 0
	for k, count := range ends {
		ends[k], start = start, start+count
	}
	for _, w := range words {
		dst[ends[bucket(w)]] = w
		ends[bucket(w)]++
	}
	start = 0
	for _, end := range ends {
		if end-start > 1 {
			copy(words[start:], dst[start:end])
			Sort(dst[start:end], words[start:end])
		}
		start = end
	}
}
