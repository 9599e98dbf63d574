// Package methods has the types of package gen again, with generated methods.
package methods

import "github.com/briskgo/brisk/bench/gen"

//go:generate go -C ../../.. run ./cmd/brisk gen --methods --type Order,Ticks,SourceTree -C bench/gen/methods

// Each has the fields of its namesake and none of its methods.
type (
	Order      gen.Order
	Ticks      gen.Ticks
	SourceTree gen.SourceTree
)
