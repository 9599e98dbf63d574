package advice

import (
	"reflect"
	"testing"
)

// A pair is one job done as vet finds it and as vet advises. Each side does the
// job once; outcome then returns what it produced.
type pair struct {
	name          string
	before, after func() error
	outcome       func() any
}

func runPairs(b *testing.B, pairs []pair) {
	for _, p := range pairs {
		for i, side := range []func() error{p.before, p.after} {
			b.Run(p.name+[]string{"/before", "/after"}[i], func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := side(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// checkPairs builds the pairs twice, so that neither side sees what the other left.
func checkPairs(t *testing.T, build func(testing.TB) []pair) {
	afters := build(t)
	for i, p := range build(t) {
		if err := p.before(); err != nil {
			t.Fatalf("%s/before: %v", p.name, err)
		}
		if err := afters[i].after(); err != nil {
			t.Fatalf("%s/after: %v", p.name, err)
		}
		if before := p.outcome(); !reflect.DeepEqual(before, afters[i].outcome()) || reflect.ValueOf(before).IsZero() {
			t.Errorf("%s: the two sides differ, or produce nothing", p.name)
		}
	}
}
