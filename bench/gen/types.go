// Package gen times generated code beside the run-time plans and easyjson:
//
//	go test ./gen -bench .
//	go test ./gen -bench Marshal -tags purego
package gen

import "time"

//go:generate go -C ../.. run ./cmd/brisk gen --all -C bench/gen
//go:generate go run github.com/mailru/easyjson/easyjson -all -no_std_marshalers types.go

// Order is a small request body.
type Order struct {
	ID     int64  `json:"id"`
	Status string `json:"status"`
	Paid   bool   `json:"paid"`
	Email  string `json:"email"`
	Ship   struct {
		Name     string `json:"name"`
		Street   string `json:"street"`
		City     string `json:"city"`
		Postcode string `json:"postcode"`
	} `json:"ship_to"`
	Lines []struct {
		SKU      string  `json:"sku"`
		Title    string  `json:"title"`
		Quantity int     `json:"quantity"`
		Price    float64 `json:"unit_price"`
	} `json:"lines"`
	Coupon *string   `json:"coupon,omitempty"`
	Tags   []string  `json:"tags,omitempty"`
	Placed time.Time `json:"placed_at"`
}

// Ticks is a long list of short rows.
//
//easyjson:json
type Ticks []struct {
	Symbol string  `json:"s"`
	Price  float64 `json:"p"`
	Volume int     `json:"v"`
	Buy    bool    `json:"b"`
}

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
