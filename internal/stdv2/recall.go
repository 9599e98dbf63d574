//go:build go1.27 && goexperiment.jsonv2

package stdv2

import (
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
)

// Asking for every option takes longer than decoding a small document, so the
// answers for the options in recent use are kept. An option is known by its
// bytes and not by its address, since those of a coder change in place. The
// bytes are only compared, never interpreted.

// A memo is the settings of one option.
type memo struct {
	typ mem.Type
	// bytes views a copy of the option. The copy keeps alive what the option
	// points to, so that no other object can come to have the same address.
	bytes    string
	settings Settings
}

const memoBits = 8

var memos [1 << memoBits]atomic.Pointer[memo]

// recall returns the settings of one option, which must not be changed.
func recall(option jsonv2.Options) *Settings {
	typ, _ := mem.Split(option)
	var word unsafe.Pointer
	bytes := bytesOf(option, &word)
	slot := &memos[slotFor(typ, bytes)]
	known := slot.Load()
	if known != nil && known.typ == typ && known.bytes == bytes {
		return &known.settings
	}

	joined := jsonv2.JoinOptions(option)
	if reflect.TypeOf(option) == reflect.TypeOf(joined) {
		option = clone(option)
	}
	known = &memo{typ: typ, bytes: bytesOf(option, new(unsafe.Pointer)), settings: ask(joined)}
	slot.Store(known)
	return &known.settings
}

// bytesOf views the bytes that tell an option from others of its type. Those of
// a joined set lie behind its pointer. Any other pointer is to something that
// does not change, and counts itself; it is put in word.
func bytesOf(option jsonv2.Options, word *unsafe.Pointer) string {
	t := reflect.TypeOf(option)
	_, data := mem.Split(option)
	size := t.Size()
	switch {
	case mem.TypeOf(option) == mem.TypeOf(jsonv2.DefaultOptionsV2()):
		size = t.Elem().Size()
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Struct && mem.PointerShaped(t):
		*word = data
		data = unsafe.Pointer(word)
	}
	return unsafe.String((*byte)(data), size)
}

// clone copies a joined set of options, byte for byte.
func clone(joined jsonv2.Options) jsonv2.Options {
	original := reflect.ValueOf(joined).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	return copied.Interface().(jsonv2.Options)
}

func slotFor(typ mem.Type, bytes string) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash := uint64(uintptr(typ))
	for at := 0; at+8 <= len(bytes); at += 8 {
		hash = 31*hash + mem.Load64(mem.Start(mem.Bytes(bytes)), at)
	}
	return (hash ^ hash>>32) * odd >> (64 - memoBits)
}
