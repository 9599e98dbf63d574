package json

import (
	"math"
	"unsafe"

	"github.com/briskgo/brisk/internal/arena"
)

// Parse gives what [Parse] gives, in a's memory. The strings and raw text of its
// Nodes are parts of that, and not copies. At Reset or Release the Nodes become
// missing, and marshaling one is an error.
func (a *Arena) Parse(data []byte) (Node, error) { return a.live().trees.parse(a.codec, data) }

// A treeStore holds the documents that an arena has parsed, and keeps their memory for the next.
type treeStore struct {
	all  []*tree
	used int
	held int // bytes, by all
}

func (s *treeStore) parse(c *Codec, data []byte) (Node, error) {
	if s.used == len(s.all) {
		s.all = append(s.all, &tree{sharesText: true})
		s.held += int(unsafe.Sizeof(tree{}))
	}
	t := s.all[s.used]
	t.codec = c
	s.held -= t.Held()
	err := c.parseInto(&t.Document, data)
	s.held += t.Held()
	if err != nil {
		return Node{}, err
	}
	s.used++
	return Node{tree: t, generation: t.generation}, nil
}

// reset makes all of s's Nodes missing. It keeps their memory if that is at most room bytes.
func (s *treeStore) reset(room int) {
	keep := s.held <= room && !arena.Poisoning
	for _, t := range s.all[:s.used] {
		t.generation++
		if t.generation == math.MaxUint32 { // one more would bring the first Nodes back
			keep = false
		}
		if arena.Poisoning {
			clear(t.Text) // so that a string which is kept too long is wrong at once
		}
	}
	s.used = 0
	if !keep {
		*s = treeStore{}
	}
}
