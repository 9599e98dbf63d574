package encode

import (
	"encoding/json"
	"reflect"
	"slices"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// A gathering is the scratch space for one map.
type gathering struct {
	plan *mapPlan
	next *gathering // another that is free, for maps within maps

	keys    []string // in the order of values, unless those came from a keySet
	names   []string // the keys in the order of values, in either case
	values  mem.List // of the map's element type
	entries []entry
	sets    [keySets]keySet
	words   []int64 // for sorting

	// For gatherByReflection.
	text   []byte        // holds the keys that are not strings already
	source reflect.Value // a variable of the map's type, at word
	word   unsafe.Pointer
	key    reflect.Value // a variable of the key type
	list   reflect.Value // values, as a slice
}

// An entry holds the addresses of a key and a value in a gathering, which keeps
// both alive. Programs read them as pointers; storing them as such would cost
// a write barrier each.
type entry struct{ key, value uintptr }

const (
	gatheringSlots = 64
	// These bound the scratch space that is kept: the keys and bytes of one
	// gathering, and how many there are for maps within each other.
	maxKeptKeys  = 4096
	maxKeptBytes = 256 << 10
	maxKeptDepth = 32
)

// takeGathering returns an empty gathering for plan.
func (e *Encoder) takeGathering(plan *mapPlan) *gathering {
	slot := &e.gatherings[plan.slot%gatheringSlots]
	g := *slot
	if g == nil || g.plan != plan {
		g = &gathering{plan: plan}
	}
	*slot = g.next
	return g
}

// putGathering keeps g for a later map, with nothing of the user's in it.
func (e *Encoder) putGathering(g *gathering) {
	plan := g.plan
	n := max(cap(g.keys), cap(g.values))
	if n > maxKeptKeys || uintptr(n)*plan.stride+uintptr(cap(g.text)) > maxKeptBytes || e.runs >= maxKeptDepth {
		return
	}
	clear(g.keys)
	g.keys = g.keys[:0]
	plan.forget(g)

	slot := &e.gatherings[plan.slot%gatheringSlots]
	g.next = nil
	if *slot != nil && (*slot).plan == plan {
		g.next = *slot
	}
	*slot = g
}

// chooseGather sets the plan's gather and forget.
func (plan *mapPlan) chooseGather() {
	plan.gather = gatherByReflection
	plan.forget = func(g *gathering) { g.list.Clear() }
	if plan.typ.Key() == reflect.TypeFor[string]() {
		gatherAs[any](plan)
		gatherAs[string](plan)
		gatherAs[int](plan)
		gatherAs[int64](plan)
		gatherAs[float64](plan)
		gatherAs[bool](plan)
		gatherAs[[]string](plan)
		gatherAs[json.RawMessage](plan)
	}
}

// gatherAs lets plan range over its maps without reflection, if their elements are of type V.
func gatherAs[V any](plan *mapPlan) {
	if plan.typ.Elem() != reflect.TypeFor[V]() {
		return
	}
	plan.gather = func(e *Encoder, g *gathering, word unsafe.Pointer) {
		m, list := asMap[V](word), (*[]V)(unsafe.Pointer(&g.values))
		set, sorted := &g.sets[len(m)%keySets], !e.engine.UnsortedMaps
		values, known := lookUp(slices.Grow((*list)[:0], len(m)), m, set)
		if known {
			*list = values
			g.makeEntries(set.keys, false)
			return
		}
		keys := slices.Grow(g.keys, len(m))
		for k, v := range m {
			keys = append(keys, k)
			values = append(values, v)
		}
		g.keys, *list = keys, values
		g.makeEntries(keys, sorted)
		if sorted || len(keys) <= maxUnsortedSetKeys {
			set.learn(g)
		}
	}
	plan.forget = func(g *gathering) { clear(*(*[]V)(unsafe.Pointer(&g.values))) }
}

func gatherByReflection(e *Encoder, g *gathering, m unsafe.Pointer) {
	if t := g.plan.typ; !g.key.IsValid() {
		g.source = reflect.NewAt(t, unsafe.Pointer(&g.word)).Elem()
		g.key = reflect.New(t.Key()).Elem()
		g.list = reflect.NewAt(reflect.SliceOf(t.Elem()), unsafe.Pointer(&g.values)).Elem()
	}
	n := mapLen(m)
	g.word, g.text = m, g.text[:0]
	g.keys = slices.Grow(g.keys[:0], n)
	g.values = g.values[:0]
	g.list.Grow(n)
	g.values = g.values[:n]

	var iter reflect.MapIter
	iter.Reset(g.source)
	for !e.failed() && len(g.keys) < n && iter.Next() { // a key's method may change the map
		g.key.SetIterKey(&iter)
		g.list.Index(len(g.keys)).SetIterValue(&iter)
		g.keys = append(g.keys, e.keyText(g))
	}
	g.key.SetZero()
	g.word = nil
	g.makeEntries(g.keys, !e.engine.UnsortedMaps)
}
