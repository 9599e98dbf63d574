package decode

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"
	"sort"
	"sync"

	"github.com/briskgo/brisk/internal/wire"
)

// An auditor checks a valid value for duplicate keys and invalid UTF-8, in
// the parts that will be skipped or handed to users' methods as well.
type auditor struct {
	*decoder
	seed maphash.Seed
	keys []auditedKey // of the open objects
}

type auditedKey struct {
	hash uint64
	at   int
}

var auditors sync.Pool

// keptKeys is the most keys that an idle auditor has room for.
const keptKeys = 4096

// audit returns the cursor after the value at i, or wire.Failed with a fault noted.
func (d *decoder) audit(i int) int {
	a, ok := auditors.Get().(*auditor)
	if !ok {
		a = &auditor{seed: maphash.MakeSeed()}
	}
	a.decoder = d
	i = a.value(i)
	if a.decoder = nil; cap(a.keys) <= keptKeys {
		auditors.Put(a)
	}
	return i
}

func (a *auditor) value(i int) int {
	switch a.At(i) {
	case '"':
		if end := a.Stop(i + 1); a.At(end) == '"' {
			return end + 1
		}
		_, i = a.string(i)
	case '[':
		var more bool
		for i, more = a.Open(i, ']'); more; {
			i, more = a.Next(a.value(i), ']')
		}
	case '{':
		return a.object(i)
	default:
		return a.Skip(i)
	}
	return i
}

func (a *auditor) string(i int) ([]byte, int) {
	at := a.Offset(i)
	a.Replaced = false
	text, i := a.String(i)
	if a.Replaced && a.RejectInvalidUTF8 {
		a.fault(at, addPointer, func() error { return ErrInvalidUTF8 })
		return nil, wire.Failed
	}
	return text, i
}

func (a *auditor) object(i int) int {
	outer := len(a.keys)
	i, more := a.Open(i, '}')
	for ; more; i, more = a.Next(a.value(a.Colon(i)), '}') {
		at := a.Offset(i)
		var key []byte
		if key, i = a.string(i); a.RejectDuplicates {
			a.keys = append(a.keys, auditedKey{maphash.Bytes(a.seed, key), at})
		}
	}
	keys := a.keys[outer:]
	a.keys = a.keys[:outer]
	if i == wire.Failed || plainlyDistinct(keys) {
		return i
	}

	keys = slices.Clone(keys) // sorting would move the first ones off the stack for every call
	for end := a.Offset(i); ; {
		earlier, later := firstRepeat(keys)
		if later == nil {
			return a.Seek(end)
		}
		one, _ := a.String(a.Seek(earlier.at))
		one = bytes.Clone(one)
		if other, _ := a.String(a.Seek(later.at)); bytes.Equal(one, other) {
			a.fault(later.at, addPointer, func() error { return fmt.Errorf("%w %q", ErrDuplicateKey, other) })
			return wire.Failed
		}
		// Two keys share a hash by chance, which another seed will not repeat.
		seed := maphash.MakeSeed()
		for n := range keys {
			key, _ := a.String(a.Seek(keys[n].at))
			keys[n].hash = maphash.Bytes(seed, key)
		}
	}
}

// firstRepeat returns the first key with the hash of an earlier one, and that one, or nils.
func firstRepeat(keys []auditedKey) (earlier, later *auditedKey) {
	sort.Slice(keys, func(i, j int) bool {
		return keys[i].hash < keys[j].hash || keys[i].hash == keys[j].hash && keys[i].at < keys[j].at
	})
	for n := 1; n < len(keys); n++ {
		if keys[n].hash == keys[n-1].hash && (later == nil || keys[n].at < later.at) {
			earlier, later = &keys[n-1], &keys[n]
		}
	}
	return earlier, later
}

// plainlyDistinct spares an object of the usual size the sorting of its keys.
func plainlyDistinct(keys []auditedKey) bool {
	var seen [8]uint64 // a bit for each hash, by its low nine bits
	if len(keys) > 128 {
		return false
	}
	for n, key := range keys {
		word, bit := &seen[key.hash/64%8], uint64(1)<<(key.hash%64)
		if *word&bit != 0 && slices.ContainsFunc(keys[:n], func(k auditedKey) bool { return k.hash == key.hash }) {
			return false
		}
		*word |= bit
	}
	return true
}
