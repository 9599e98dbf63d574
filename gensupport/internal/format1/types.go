// Package format1 holds a file that an earlier release generated, in format 1.
// Users have such files, so it must compile and give right results as it is.
// Do not generate it again.
package format1

import "time"

// Record has a member of each shape, with keys of lengths around those of words.
type Record struct {
	A       string
	ID      int64      `json:"id"`
	Count   int        `json:"count,omitempty"`
	Active  bool       `json:"active"`
	Note    string     `json:"thirteen_long,omitempty"`
	Long    string     `json:"a_key_that_is_longer_than_four_words"`
	Accents bool       `json:"été<&>,omitzero"`
	Ratio   float64    `json:"ratio,omitempty"`
	Quoted  int64      `json:"quoted,string"`
	When    *time.Time `json:"when,omitempty"`
	Tags    []string   `json:"tags"`
	Extra   any        `json:"extra"`
	Twins   [2]Twins   `json:"twins,omitzero"`
	*Shared
	Tree Node `json:"tree,omitzero"`
}

// Twins has keys that differ only in case.
type Twins struct{ Key, KEY int }

// Shared is embedded.
type Shared struct {
	Owner string `json:"owner"`
	ID    string `json:"id"`
}

// Node holds itself in every way.
type Node struct {
	Next   *Node           `json:"next,omitempty"`
	Kids   []Node          `json:"kids,omitempty"`
	ByName map[string]Node `json:"by_name,omitempty"`
	Any    any             `json:"any,omitempty"`
}

// Traced holds a type with methods.
type Traced struct {
	Name  string
	Probe time.Time
}
