//go:build go1.27 && goexperiment.jsonv2

package harness

import (
	std "encoding/json/v2"

	"github.com/briskgo/brisk/json/v2"
)

func init() {
	libraries[StdV2] = Library{
		Standard:      StdV2,
		Marshal:       func(v any) ([]byte, error) { return std.Marshal(v) },
		MarshalSorted: func(v any) ([]byte, error) { return std.Marshal(v, std.Deterministic(true)) },
		Unmarshal:     func(data []byte, v any) error { return std.Unmarshal(data, v) },
	}
	libraries[BriskV2] = Library{
		Standard:      StdV2,
		Marshal:       func(v any) ([]byte, error) { return json.Marshal(v) },
		MarshalSorted: func(v any) ([]byte, error) { return json.Marshal(v, json.Deterministic(true)) },
		Unmarshal:     func(data []byte, v any) error { return json.Unmarshal(data, v) },
	}
	libraries[ArenaV2] = Library{
		Standard:  StdV2,
		Unmarshal: func(data []byte, v any) error { return json.UnmarshalInArena(arena, data, v) },
		Reset:     arena.Reset,
	}
}
