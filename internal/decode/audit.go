package decode

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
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

	end := a.Offset(i)
	slices.SortFunc(keys, func(x, y auditedKey) int { return cmp.Or(cmp.Compare(x.hash, y.hash), x.at-y.at) })
	for n := 1; n < len(keys); n++ {
		for m := n - 1; m >= 0 && keys[m].hash == keys[n].hash; m-- {
			earlier, _ := a.String(a.Seek(keys[m].at))
			earlier = bytes.Clone(earlier)
			if later, _ := a.String(a.Seek(keys[n].at)); bytes.Equal(earlier, later) {
				a.fault(keys[n].at, addPointer, func() error { return fmt.Errorf("%w %q", ErrDuplicateKey, later) })
				return wire.Failed
			}
		}
	}
	return a.Seek(end)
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
