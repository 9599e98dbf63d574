package arena

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// poison spoils all that a has handed out and lets go of it, so that a result
// which is kept too long is wrong at once, and in the same way on every run.
func (a *Arena) poison() {
	for _, chunk := range append(a.words.retired, a.words.chunk) {
		bytes := unsafe.Slice((*byte)(chunk.Start()), 8*len(chunk))
		for i := range bytes {
			bytes[i] = 0xDB // repeated, it is neither JSON nor UTF-8
		}
	}
	for _, s := range a.used {
		s.values.zeroAll()
		for _, list := range s.lists {
			list.zeroAll()
		}
		s.maps.empty(s.typ)
	}
	*a = Arena{}
}

func (s *Slab) zeroAll() {
	for _, chunk := range append([]mem.List{s.chunk}, s.retired...) {
		s.chunk = chunk
		s.zero()
	}
}
