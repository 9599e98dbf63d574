// Package brisk is the hot path of a Go service, made fast. The work is done by
// the packages below it, starting with [github.com/briskgo/brisk/json].
package brisk

import (
	"embed"

	"github.com/briskgo/brisk/internal/source"
)

// Only a package in this folder can embed those below it. Whole folders are
// named, so that a new package of the engine needs no change here.
//
//go:embed go.mod buf gensupport internal json
var files embed.FS

func init() { source.Files = files }
