package encode

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
)

// A map is written in three steps: its keys and values are gathered into
// lists, entries that point to them are sorted, and a program runs on those.

// An entry holds the addresses of a key and a value in a gathering, which keeps
// both alive. Programs read them as pointers; storing them as such would cost
// a write barrier each.
type entry struct{ key, value uintptr }

// A mapPlan says how to gather one type of map.
type mapPlan struct {
	typ       reflect.Type
	slot      uint32 // among an Encoder's gatherings
	stride    uintptr
	keyMethod compat.Method
	mendKeys  bool // invalid UTF-8 is replaced before sorting
	members   link
	// gather fills g's values and entries from the map at p. It may set e.err.
	gather func(e *Encoder, g *gathering, p unsafe.Pointer)
	forget func(g *gathering) // zeroes the values
}

// A gathering is the scratch space for one map.
type gathering struct {
	plan    *mapPlan
	next    *gathering // another that is free, for maps within maps
	keys    []string
	values  mem.List // of the map's element type
	entries []entry
	sets    [keySets]keySet
	words   []int64

	text []byte        // holds the keys that are made from numbers
	key  reflect.Value // a variable of the key type
	list reflect.Value // values, as a slice
}

const (
	gatheringSlots = 64
	// maxGathered and maxGatheredSize bound the scratch space that is kept.
	maxGathered     = 4096
	maxGatheredSize = 256 << 10
	maxIdleDepth    = 32
)

var gatheringsTaken atomic.Uint32

// unfitMap reports whether the map type t is refused, even when nil, for the sake of its keys.
func unfitMap(t reflect.Type) bool {
	k := t.Key().Kind()
	integer := k >= reflect.Int && k <= reflect.Uintptr
	return !compat.V2 && !integer && k != reflect.String && layout.MarshalsText(t.Key()) == compat.NoMethod
}

// dictionary returns the function for a map.
func (c *compiler) dictionary(v variant) encodeFunc {
	t, key := v.typ, v.typ.Key()
	pl := &mapPlan{typ: t, slot: gatheringsTaken.Add(1) % gatheringSlots, stride: t.Elem().Size(), keyMethod: layout.MarshalsText(key), gather: gatherTyped}
	pl.mendKeys = compat.V2 && (!layout.Scalar(key.Kind()) || layout.Converts(key))
	pl.members.variant = v.within(t.Elem(), false, member)
	pl.forget = func(g *gathering) { g.list.Clear() }
	if key == reflect.TypeFor[string]() {
		gatherAs[any](pl)
		gatherAs[string](pl)
		gatherAs[int](pl)
		gatherAs[int64](pl)
		gatherAs[float64](pl)
		gatherAs[bool](pl)
		gatherAs[[]string](pl)
		gatherAs[json.RawMessage](pl)
	}
	return pl.encode
}

func (pl *mapPlan) encode(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	m := *(*unsafe.Pointer)(p)
	if emptyMap(p) {
		return e.nothing(b, m == nil, "{}")
	}
	idle := &e.idle[pl.slot%gatheringSlots]
	g := *idle
	if g == nil || g.plan != pl {
		g = &gathering{plan: pl}
	}
	*idle = g.next

	if pl.gather(e, g, p); e.err == nil {
		b = e.nest(append(b, '{'), e.follow(&pl.members), unsafe.Pointer(&g.entries[0]), len(g.entries), visit{pl.typ, m, 0})
	} else if e.err == errUnfitKey { //nolint:errorlint // never wrapped
		e.err = &placed{e.err, len(b)}
	}

	if n := max(cap(g.keys), cap(g.values)); n <= maxGathered && uintptr(n)*pl.stride+uintptr(cap(g.text)) <= maxGatheredSize && e.calls < maxIdleDepth {
		clear(g.keys)
		g.keys = g.keys[:0]
		pl.forget(g)
		if g.next, *idle = *idle, g; g.next != nil && g.next.plan != pl {
			g.next = nil
		}
	}
	return b
}

// gatherAs lets pl range over the map without reflection, if its elements are of type V.
func gatherAs[V any](pl *mapPlan) {
	if pl.typ.Elem() != reflect.TypeFor[V]() {
		return
	}
	pl.gather = func(e *Encoder, g *gathering, p unsafe.Pointer) {
		m, typed := *(*map[string]V)(p), (*[]V)(unsafe.Pointer(&g.values))
		set := &g.sets[len(m)%keySets]
		values, known := lookUp(slices.Grow((*typed)[:0], len(m)), m, set)
		if *typed = values; known {
			g.order(set.keys, false)
			return
		}
		keys := slices.Grow(g.keys, len(m))
		for k, v := range m {
			keys, values = append(keys, k), append(values, v)
		}
		g.keys, *typed = keys, values
		if g.order(keys, !e.engine.UnsortedMaps); !e.engine.UnsortedMaps {
			set.learn(g)
		}
	}
	pl.forget = func(g *gathering) { clear(*(*[]V)(unsafe.Pointer(&g.values))) }
}

func gatherTyped(e *Encoder, g *gathering, p unsafe.Pointer) {
	t := g.plan.typ
	if !g.key.IsValid() {
		g.key, g.list = reflect.New(t.Key()).Elem(), reflect.NewAt(reflect.SliceOf(t.Elem()), unsafe.Pointer(&g.values)).Elem()
	}
	m := reflect.NewAt(t, p).Elem()
	g.keys, g.values, g.text = slices.Grow(g.keys[:0], m.Len()), g.values[:0], g.text[:0]
	g.list.Grow(m.Len())
	g.values = g.values[:m.Len()]

	var iter reflect.MapIter
	for iter.Reset(m); e.err == nil && len(g.keys) < len(g.values) && iter.Next(); {
		g.key.SetIterKey(&iter)
		g.list.Index(len(g.keys)).SetIterValue(&iter)
		name, err := g.name(g.key, g.plan.keyMethod)
		if g.plan.mendKeys && !utf8.ValidString(name) {
			name = string([]rune(name))
		}
		g.keys, e.err = append(g.keys, name), err
	}
	g.key.SetZero()
	g.order(g.keys, !e.engine.UnsortedMaps)
}
