package mem

import (
	"runtime"
	"testing"
	"time"
)

func TestWeakMapForgetsCollectedKeys(t *testing.T) {
	var m WeakMap[[4]*int, string]
	kept, other := new([4]*int), new([4]*int)
	m.Put(kept, "kept")
	for range 100 {
		m.Put(new([4]*int), "dropped")
	}
	size := func() (n int) {
		m.entries.Range(func(_, _ any) bool { n++; return true })
		return n
	}
	for deadline := time.Now().Add(time.Minute); size() > 1; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d entries are left, want 1", size())
		}
	}
	if got, ok := m.Get(kept); got != "kept" || !ok {
		t.Errorf("the live key has %q, %v", got, ok)
	}
	if got, ok := m.Get(other); ok {
		t.Errorf("a key that was never put has %q", got)
	}
}
