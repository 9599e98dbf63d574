package json

import (
	"sync"

	"github.com/briskgo/brisk/internal/arena"
)

// An Arena decodes into memory that it uses again. A result is good until Reset
// or Release. One that is kept after that is overwritten by later results, so it
// may show another request's data: copy what has to live longer. Under the race
// detector it is spoilt at once, which makes tests fail. Set a variable to zero before it
// is decoded into again, since its slices and maps are such results too.
//
//	a := json.NewArena()
//	defer a.Release()
//	err := a.Unmarshal(body, &order)
//
// Pointers, slices, strings, maps and the values in interfaces all come from the
// Arena, so one that has been used before allocates nothing. It is ordinary Go
// memory: a result may be given other pointers, and its slices may be appended
// to. Values whose address a method sees are allocated as usual.
//
// Between uses an Arena holds at most 32 MiB. It is for one goroutine at a time.
type Arena struct {
	codec  *Codec
	memory *arenaMemory // nil once it has been released
}

// An arenaMemory is the part of an Arena that is pooled. The Arena itself is not,
// so that a second Release cannot take the memory from its next user.
type arenaMemory struct {
	values arena.Arena
	trees  treeStore
}

var arenaMemories = sync.Pool{New: func() any { return new(arenaMemory) }}

// NewArena takes an Arena from a pool.
func NewArena() *Arena { return standard.NewArena() }

// NewArena is the package's [NewArena], for decoding with c's options.
func (c *Codec) NewArena() *Arena { return &Arena{c, takeArenaMemory()} }

func takeArenaMemory() *arenaMemory { return arenaMemories.Get().(*arenaMemory) }

// Unmarshal gives what [Unmarshal] gives, in a's memory. Earlier results stay good.
func (a *Arena) Unmarshal(data []byte, v any) error {
	return a.codec.decoder.Unmarshal(data, v, &a.live().values)
}

// live returns a's memory. It panics after Release.
func (a *Arena) live() *arenaMemory {
	if a.memory == nil {
		panic("json: use of an Arena after Release")
	}
	return a.memory
}

// Reset ends the life of all results, and makes their memory free for the next.
func (a *Arena) Reset() {
	m := a.live()
	m.values.Reset()
	m.trees.reset(arena.MaxHeld - m.values.Held())
}

// Release is Reset, and gives the memory back to the pool. After it, only Release may be called.
func (a *Arena) Release() {
	if a.memory == nil {
		return
	}
	a.Reset()
	arenaMemories.Put(a.memory)
	a.memory = nil
}
