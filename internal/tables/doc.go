// Package tables holds the constants that numbers and escapes are looked up in, by Go and by assembly.
package tables

//go:generate go run generate.go

// Tens holds the powers of ten that fit a uint64.
var Tens = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}
