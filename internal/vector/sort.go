package vector

import "slices"

// MaxRanked is the most words that Sort takes by vector. Comparing each with
// all the others has no branch to mispredict, and wins up to about here.
const MaxRanked = 256

const maxRankedInGo = 48

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Sort writes words, which all differ, to dst in ascending order. words has
// spare capacity for eight more, and dst is as long as words.
func Sort(dst, words []int64) {
	if hasSort && Enabled && len(words) <= MaxRanked {
		sortKernel(&dst[0], words)
		return
	}
	if len(words) <= maxRankedInGo {
		for _, w := range words {
			place := 0
			for _, other := range words {
				place += bit(other < w)
			}
			dst[place] = w
		}
		return
	}
	copy(dst, words)
	slices.Sort(dst)
}
