package harness

import "github.com/briskgo/brisk/json"

// The harness keeps its arena for good, as a busy service's pool would.
var arena = json.NewArena()

func init() {
	libraries[Arena] = Library{Standard: Std, Unmarshal: arena.Unmarshal, Reset: arena.Reset}
}
