package vector

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/briskgo/brisk/internal/testkit/guard"
)

// The machine's twin is in package encode, and json_test.go compares the two.
// There the output is in the engine's buffer; here it ends at a guard page.
func TestMachineStaysInItsRoom(t *testing.T) {
	if !CanRun() {
		t.Skip("no kernel")
	}
	var v struct {
		Text  string
		Int   int64
		Bool  bool
		Float float64
	}
	step := func(literal string, op Op, offset uintptr) Instr {
		var padded [MaxLiteral]byte
		n := copy(padded[:], literal)
		return Instr{Literal: padded, Len: uint8(n), Op: op, Offset: uint32(offset)}
	}
	program := []Instr{
		step(`{"Text":`, OpString, unsafe.Offsetof(v.Text)),
		step(`,"Int":`, OpInt64, unsafe.Offsetof(v.Int)),
		step(`,"Bool":`, OpBool, unsafe.Offsetof(v.Bool)),
		step(`,"Float":`, OpFloat64, unsafe.Offsetof(v.Float)),
		step(`}`, OpReturn, 0),
	}
	memory, m := guard.Memory(t, 4096), Machine{Escaping: *escapings[0]}
	for _, unit := range []string{"a", "é", "\n", "\x01"} {
		for n := range 70 {
			v.Text, v.Int, v.Bool, v.Float = strings.Repeat(unit, n), math.MinInt64>>n, n%2 == 0, -1234.5678
			want, _ := json.Marshal(v)
			for room := 1; room < len(want)+2*Slack; room++ {
				got := m.Run(memory[len(memory)-room:][:0], &program[0], 0, unsafe.Pointer(&v), 0)
				if !strings.HasPrefix(string(want), string(got)) || m.Stopped == 0 && len(got) != len(want) {
					t.Fatalf("with room for %d: got %s, want %s", room, got, want)
				}
			}
			if m.Stopped != 0 {
				t.Fatalf("stopped in %s, with room to spare", want)
			}
		}
	}
}
