package encode

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/briskgo/brisk/internal/testkit/guard"
	"github.com/briskgo/brisk/internal/vector"
)

// In use the output lies in the engine's buffer. Here it ends at a guard page.
func TestRunnersStayInTheirRoom(t *testing.T) {
	runners := []string{"twin"}
	if hasKernel && vector.Enabled {
		runners = append(runners, "kernel")
	}
	var v struct {
		Text  string
		Int   int64 `json:",omitempty"`
		Bool  bool  `json:",omitempty"`
		Float float64
		List  []int64
	}
	memory := guard.Memory(t, 4096)
	for _, name := range runners {
		for _, style := range []Style{0, Indented} {
			e := new(Engine).Begin(style)
			indent := strings.Repeat(" ", 20)
			e.Margin.Reset("", indent)
			v.List = []int64{-1}
			if _, err := e.Encode(&v); err != nil { // compiles the list's program
				t.Fatal(err)
			}
			program := e.compile(variant{typ: reflect.TypeOf(v), addressable: true})
			for _, unit := range []string{"a", "é", "\n", "\x01"} {
				for n := 0; n < 70; n += 1 + n%3 {
					v.Text, v.Int, v.Bool, v.Float = strings.Repeat(unit, n), math.MinInt64>>n, n%2 == 0, -1234.5678
					v.List = []int64{99999999, v.Int, 7}
					want, _ := json.Marshal(v)
					if style == Indented {
						want, _ = json.MarshalIndent(v, "", indent)
					}
					var m machine
					for room := vector.Slack + 1; room < len(want)+2*vector.Slack; room++ {
						m, e.level = machine{frame: frame{in: program, value: unsafe.Pointer(&v)}}, 0
						b := memory[len(memory)-room:][:0]
						var callers [maxCallers]frame
						var got []byte
						if name == "kernel" {
							got = b[:runKernel(e, &m, callers[:], b)]
						} else {
							got = b[:runInGo(e, &m, callers[:], b)]
						}
						if !strings.HasPrefix(string(want), string(got)) || m.in == nil && len(got) != len(want) {
							t.Fatalf("%s, with room for %d: got %s, want %s", name, room, got, want)
						}
					}
					if m.in != nil && vector.Enabled {
						t.Fatalf("%s stopped in %s, with room to spare", name, want)
					}
				}
			}
			e.level = 0
			e.End()
		}
	}
}

// The kernel stores pointers in the machine and its callers without write
// barriers, which is right only while they stay on the stack.
func TestMachineStaysOnTheStack(t *testing.T) {
	type node struct{ Kids []*node }
	e := new(Engine).Begin(0)
	defer e.End()
	tree := &node{[]*node{{}, {[]*node{{}}}}}
	allocations := testing.AllocsPerRun(10, func() {
		if _, err := e.Encode(tree); err != nil {
			t.Fatal(err)
		}
	})
	if allocations != 0 {
		t.Errorf("a run makes %v allocations", allocations)
	}
}
