// Package gen times brisk with and without generated code, beside easyjson, and
// encoding/json with and without generated methods:
//
//	go test ./gen -bench .
package gen

import "github.com/briskgo/brisk/bench/workload"

//go:generate go -C ../.. run ./cmd/brisk gen --all -C bench/gen
//go:generate go run github.com/mailru/easyjson/easyjson -all -no_std_marshalers types.go

// Order is a small request body.
//
//easyjson:json
type Order workload.Order

// Ticks is a long list of short rows.
//
//easyjson:json
type Ticks []workload.Tick

// SourceTree is a large recursive document.
type SourceTree struct {
	Root Folder `json:"tree"`
}

// A Folder is a node of a SourceTree.
type Folder struct {
	Name     string    `json:"name"`
	Children []*Folder `json:"kids"`
	Weight   float64   `json:"cl_weight"`
	Edits    int       `json:"touches"`
	Earliest int64     `json:"min_t"`
	Latest   int64     `json:"max_t"`
	Mean     int64     `json:"mean_t"`
}
