// Package brisk is the hot path of a Go service, made fast. The work is done by
// the packages below it, starting with [github.com/briskgo/brisk/json].
package brisk

import "embed"

// Source holds the source of json, gensupport and what they import. With it the
// brisk command can build benchmarks in a module that does not depend on brisk.
// Programs have no use for it.
//
//go:embed go.mod go.sum json/*.go gensupport/*.go internal/*/*.go internal/*/*.s internal/*/*.h
var Source embed.FS
