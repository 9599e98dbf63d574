package gensupport_test

import (
	"fmt"

	"github.com/briskgo/brisk/gensupport/internal/corpus"
	"github.com/briskgo/brisk/json"
)

// Package corpus has generated code, and the calls are the same as without it.
func Example() {
	var shared corpus.Shared
	err := json.Unmarshal([]byte(`{"owner":"ada","id":"7"}`), &shared)
	fmt.Println(shared.Owner, shared.ID, err)
	// Output: ada 7 <nil>
}
