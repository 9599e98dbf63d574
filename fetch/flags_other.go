//go:build !unix

package fetch

const nonBlocking = 0
