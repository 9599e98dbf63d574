// Package corpus holds types with generated code, for the tests of that code.
package corpus

import (
	"runtime"
	"strings"
	"time"

	"github.com/briskgo/brisk/json"
)

//go:generate go run ../../../cmd/brisk gen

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

// Traced shows whether generated code handles it.
type Traced struct {
	Name  string
	Probe Probe
}

// A Probe encodes as, and decodes to, whether generated code called it.
type Probe bool

// MarshalJSON implements json.Marshaler.
func (Probe) MarshalJSON() ([]byte, error) { return json.Marshal(calledBy(".briskEncode")) }

// UnmarshalJSON implements json.Unmarshaler.
func (p *Probe) UnmarshalJSON([]byte) error {
	*p = Probe(calledBy(".briskDecode"))
	return nil
}

func calledBy(name string) bool {
	stack := make([]byte, 64<<10)
	return strings.Contains(string(stack[:runtime.Stack(stack, false)]), name)
}
