//go:build !unix

package guard

import "testing"

// Memory returns n ordinary bytes: this system has no guard pages to offer.
func Memory(_ testing.TB, n int) []byte { return make([]byte, n) }
