package gensupport_test

import (
	"fmt"

	"github.com/briskgo/brisk/gensupport/internal/format1"
	"github.com/briskgo/brisk/json"
)

// Package format1 has generated code, and the calls are the same as without it.
func Example() {
	var shared *format1.Shared
	err := json.Unmarshal([]byte(`{"owner":"ada","id":"7"}`), &shared)
	fmt.Println(shared.Owner, shared.ID, err)
	// Output: ada 7 <nil>
}
