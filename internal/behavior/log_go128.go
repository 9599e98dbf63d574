//go:build go1.28

package behavior

const logRelease = go128
