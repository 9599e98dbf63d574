package format1

import (
	"reflect"
	"testing"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/testkit/difftest"
)

func TestMatchesStd(t *testing.T) {
	difftest.Run(t, []reflect.Type{
		reflect.TypeFor[Record](), reflect.TypeFor[[]*Record](), reflect.TypeFor[Node](), reflect.TypeFor[[]Twins](), reflect.TypeFor[*Traced](),
	}, 300)
}

func TestAllocatorsAreRegistered(t *testing.T) {
	if layout.GeneratedFor(reflect.TypeFor[Node]()).New == nil {
		t.Error("Node has no allocator")
	}
}
