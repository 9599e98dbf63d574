package stream

import (
	"sync"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/decode"
)

// resetInterval is how many bytes of records are decoded between two resets of an arena.
// A reset costs as much as a small record, and this many still fit in the first-level cache.
const resetInterval = 4 << 10

// A recordMemory holds the records that are good for one turn. Without the option
// ReuseRecords it has no arena, and does nothing.
type recordMemory struct {
	arena *arena.Arena
	used  int // bytes of input since the last reset
}

var arenas = sync.Pool{New: func() any { return new(arena.Arena) }}

func (c *Config) takeMemory() recordMemory {
	if !c.ReuseRecords {
		return recordMemory{}
	}
	return recordMemory{arena: arenas.Get().(*arena.Arena)}
}

// endTurn notes that the records that e has made are dead, the last of which had size bytes.
func (m *recordMemory) endTurn(e *decode.Decoder, size int) {
	if m.arena != nil {
		m.count(e, size)
	}
}

func (m *recordMemory) count(e *decode.Decoder, size int) {
	m.used += size
	if m.used >= resetInterval || arena.Poisoning {
		m.used = 0
		e.ResetArena()
	}
}

// release gives the memory back. It is not called once a loop has stopped early, so
// that the record at which it stopped stays good.
func (m *recordMemory) release() {
	if m.arena != nil {
		m.arena.Reset()
		arenas.Put(m.arena)
	}
}
