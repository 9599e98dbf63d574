//go:build !purego && !noencodekernel && !race

package encode

import (
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/vector"
)

const hasKernel = true

// runKernel does what its twin runInGo does, with AVX2. It stops at a few more
// floats, and after vector.MaxBytesPerCall.
//
//go:noescape
func runKernel(e *Encoder, m *machine, callers []frame, b []byte) int

// Assembly sees the constants and field offsets of its own package only.
//
//nolint:unused // see above
const (
	slack           = vector.Slack
	maxBytesPerCall = vector.MaxBytesPerCall
	minPower        = tables.MinPower
	optionalIsSet   = layout.Set
)

//nolint:unused // as the constants above
type (
	escaping vector.Escaping
	margin   vector.Margin
)

// Only assembly calls this, with its arguments in registers.
func putFraction() //nolint:unused // see above
