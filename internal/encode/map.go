package encode

import (
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
)

// A map is written in three steps: its keys and values are gathered into lists
// (gather.go), entries that point to them are sorted (sort.go), and a program
// runs on the entries.

// A mapPlan says how to write one type of map.
type mapPlan struct {
	typ     reflect.Type
	slot    uint32  // among an Encoder's gatherings
	stride  uintptr // the size of a value
	members link
	keys    keyPlan

	// gather fills g's keys, values and entries from the map m. It may fail.
	gather func(e *Encoder, g *gathering, m unsafe.Pointer)
	// forget zeroes g's values.
	forget func(g *gathering)
	// byStandard is set if keys with invalid UTF-8 must be checked for duplicates, and does that.
	byStandard encodeFunc
}

var slotsTaken atomic.Uint32

func (c *compiler) planMap(v variant) *mapPlan {
	t := v.typ
	plan := &mapPlan{typ: t, slot: slotsTaken.Add(1) % gatheringSlots, stride: t.Elem().Size(), keys: c.planKeys(t)}
	plan.members.variant = v.within(t.Elem(), false, member)
	plan.chooseGather()
	if c.checksMendedKeys() && t.Key().Kind() == reflect.String && plan.keys.site == nil {
		plan.byStandard = leaveToStandard(v)
	}
	return plan
}

// checksMendedKeys reports whether two keys that differ can be duplicates, once
// their invalid UTF-8 is replaced.
func (o *Options) checksMendedKeys() bool { return o.RejectDuplicates && !o.RejectInvalidUTF8 }

// mapLen returns the length of the map m, which does not depend on its types.
func mapLen(m unsafe.Pointer) int { return len(asMap[any](m)) }

// asMap returns m, the word of a map variable, as a map.
func asMap[V any](m unsafe.Pointer) map[string]V { return *(*map[string]V)(unsafe.Pointer(&m)) }

// encode is the encodeFunc for the map.
func (plan *mapPlan) encode(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	m := *(*unsafe.Pointer)(p)
	if mapLen(m) == 0 {
		return appendNullOr(b, "{}", m == nil && !e.engine.NilMapAsEmpty)
	}
	g := e.takeGathering(plan)
	plan.gather(e, g, m)
	switch {
	case e.failed():
		b = e.beginKey(append(b, '{'))
	case plan.byStandard != nil && slices.ContainsFunc(g.names, isInvalidUTF8):
		b = plan.byStandard(e, b, p)
	default:
		b = plan.appendEntries(e, append(b, '{'), g, m)
		if !e.failed() {
			b = append(e.appendNewline(b), '}')
		}
	}
	e.putGathering(g)
	return b
}

func isInvalidUTF8(s string) bool { return !utf8.ValidString(s) }

// appendEntries writes the members of g, which was gathered from m, without braces.
func (plan *mapPlan) appendEntries(e *Encoder, b []byte, g *gathering, m unsafe.Pointer) []byte {
	if plan.keys.checked {
		return plan.appendCheckedEntries(e, b, g, m)
	}
	return e.runWithin(b, e.follow(&plan.members), unsafe.Pointer(&g.entries[0]), len(g.entries), visit{m, 0, plan.typ})
}

// appendCheckedEntries writes the members up to a key that json/v2 refuses, and fails there.
func (plan *mapPlan) appendCheckedEntries(e *Encoder, b []byte, g *gathering, m unsafe.Pointer) []byte {
	n, bad := plan.firstBadKey(e, g)
	if n > 0 {
		b = e.runWithin(b, e.follow(&plan.members), unsafe.Pointer(&g.entries[0]), n, visit{m, 0, plan.typ})
	}
	if bad.Kind != failure.None && !e.failed() {
		return e.fail(e.beginKey(b), bad)
	}
	return b
}

// beginKey writes what comes before a key of the object that opens at e.level.
func (e *Encoder) beginKey(b []byte) []byte {
	if e.style&Indented != 0 {
		return e.appendLead(b, leadComma|leadNewline, 1)
	}
	return e.appendLead(b, leadComma, 1)
}

// firstBadKey returns the index of the first entry whose key, which a method has
// made, json/v2 refuses, and why. Without one it returns the number of entries.
func (plan *mapPlan) firstBadKey(e *Encoder, g *gathering) (int, fault) {
	invalid := fault{Record: failure.Record{Kind: failure.InvalidUTF8, Type: plan.typ.Key()}}
	if e.engine.RejectInvalidUTF8 && !e.engine.UnsortedMaps && slices.ContainsFunc(g.names, isInvalidUTF8) {
		return 0, invalid // all keys are made before the first is written
	}
	seen := make(map[string]bool, len(g.entries))
	for i := range g.entries {
		key := g.sortedKey(i)
		if e.engine.RejectInvalidUTF8 && isInvalidUTF8(key) {
			return i, invalid
		}
		if e.engine.RejectDuplicates && seen[key] {
			record := failure.Record{Kind: failure.DuplicateKey, Name: strings.Clone(key)}
			if e.engine.UnsortedMaps { // else the key is written apart from its method
				record.Type = plan.typ.Key()
			}
			return i, fault{Record: record}
		}
		seen[key] = true
	}
	return len(g.entries), fault{}
}
