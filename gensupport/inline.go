package gensupport

import "github.com/briskgo/brisk/internal/decode"

// The compiler inlines a method only into packages that import its own, or
// through a function such as these.

// Bound returns the plan's fields, or nil if they have yet to be checked.
func Bound(plan *Plan) *decode.Object { return plan.Object() }

// Word returns the eight bytes at cursor i, the first lowest.
func Word(d *Decoder, i int) uint64 { return d.Word(i) }

// Enter reports whether an object may open at cursor i, and then counts its level.
func Enter(d *Decoder, i int) bool { return d.Enter(i) }

// Blank skips the white space at cursor i that is at hand.
func Blank(d *Decoder, i int) int { return d.Blank(i) }

// Leave reports whether an object closes at cursor i, and then counts its level.
func Leave(d *Decoder, i int) bool { return d.Leave(i) }

// Present reports whether an omittable member of the struct at p may have to be written.
func Present(f *EncodeField, p Pointer) bool { return f.Present(p) }
