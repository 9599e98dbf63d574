package vector

import "slices"

// MaxRanked is the most words that Sort takes by vector. Comparing each with
// all the others has no branch to mispredict, and wins up to about here.
const MaxRanked = 256

// Sort writes words, which all differ, to dst in ascending order. words has
// spare capacity for eight more, and dst is as long as words.
func Sort(dst, words []int64) {
	if hasSort && Enabled && len(words) <= MaxRanked {
		sortKernel(&dst[0], words)
		return
	}
	copy(dst, words)
	slices.Sort(dst)
}
