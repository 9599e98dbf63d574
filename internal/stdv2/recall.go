//go:build go1.27 && goexperiment.jsonv2

package stdv2

import (
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// Asking for every option takes longer than decoding a small document, so the
// answers for the options in recent use are kept.

// A memo is the settings of one option.
type memo struct {
	// option keeps alive what it points to, so that no other object can come to
	// have the same address. Of a joined set it is a copy.
	option   jsonv2.Options
	settings Settings
}

// A bucket holds the memos that share a hash, the newest first. It has room for
// several, so that the options of one call cannot keep pushing each other out.
type bucket [4]atomic.Pointer[memo]

func (b *bucket) add(option jsonv2.Options) *Settings {
	added := &memo{option, ask(jsonv2.JoinOptions(option))}
	moving := added
	for n := range b {
		moving = b[n].Swap(moving)
	}
	return &added.settings
}

const memoBits = 6

// Most options are constants, and known by their address. A joined set is known
// by its bytes, since that of a coder changes in place; so is an indent, which is
// boxed anew each time. The bytes are only compared, never interpreted.
var byAddress, byBytes [1 << memoBits]bucket

// recall returns the settings of one option, which must not be changed.
func recall(option jsonv2.Options) *Settings {
	typ, data := mem.Split(option)
	if typ == mem.TypeOf(jsonv2.DefaultOptionsV2()) {
		return recallByBytes(option, reflect.TypeOf(option).Elem().Size())
	}
	slots := &byAddress[slotFor(uint64(uintptr(data)))]
	for n := range slots {
		if known := slots[n].Load(); known != nil {
			knownType, knownData := mem.Split(known.option)
			if knownType == typ && knownData == data {
				return &known.settings
			}
		}
	}
	if t := reflect.TypeOf(option); t.Kind() == reflect.String {
		return recallByBytes(option, t.Size())
	}
	return slots.add(option)
}

// recallByBytes is recall for an option that has size bytes behind its second word.
func recallByBytes(option jsonv2.Options, size uintptr) *Settings {
	typ, data := mem.Split(option)
	var hash uint64
	for at := 0; at+8 <= int(size); at += 8 {
		hash = 31*hash + mem.Load64(data, at)
	}
	slots := &byBytes[slotFor(hash)]
	for n := range slots {
		if known := slots[n].Load(); known != nil {
			knownType, knownData := mem.Split(known.option)
			if knownType == typ && unsafe.String((*byte)(knownData), size) == unsafe.String((*byte)(data), size) {
				return &known.settings
			}
		}
	}
	return slots.add(clone(option))
}

// Equal reports whether the options of two coders are the same. Each is a pointer to a comparable struct.
func Equal(a, b jsonv2.Options) bool {
	_, aData := mem.Split(a)
	_, bData := mem.Split(b)
	typ := joinedType()
	return mem.Join(typ, aData) == mem.Join(typ, bData)
}

// joinedType returns the type of what a joined set of options points to.
var joinedType = sync.OnceValue(func() mem.Type {
	return mem.TypeOf(reflect.ValueOf(jsonv2.JoinOptions()).Elem().Interface())
})

// clone copies what an option points to, if it is a pointer.
func clone(option jsonv2.Options) jsonv2.Options {
	original := reflect.ValueOf(option)
	if original.Kind() != reflect.Pointer {
		return option
	}
	copied := reflect.New(original.Type().Elem())
	copied.Elem().Set(original.Elem())
	return copied.Interface().(jsonv2.Options)
}

func slotFor(hash uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return (hash ^ hash>>32) * odd >> (64 - memoBits)
}
