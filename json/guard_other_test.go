//go:build !unix

package json_test

import "testing"

// guarded returns n ordinary bytes: this system has no guard pages to offer.
func guarded(_ *testing.T, n int) []byte { return make([]byte, n) }
