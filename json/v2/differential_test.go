//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"slices"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
)

func TestDeclaredTypesMatchStd(t *testing.T) {
	t.Parallel()
	difftest.RunV2(t, slices.Concat(difftest.Zoo(), difftest.ZooV2()), 2500)
}

func TestGeneratedTypesMatchStd(t *testing.T) {
	t.Parallel()
	difftest.RunV2(t, difftest.TypesV2(600), 1200)
}

func TestLongListsAndMapsMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.LongV2, slices.Concat(difftest.TypesV2(20), difftest.ZooV2(), difftest.Zoo()), 100)
}

// Package json, too, meets methods that call this package.
func TestVersion1CallersMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Run(t, difftest.ZooV2(), 300)
}

func TestCodecOptionsMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.CodecOptions, slices.Concat(difftest.Zoo(), difftest.ZooV2(), difftest.Types(200)), 8000)
}
