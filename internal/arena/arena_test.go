package arena

import (
	"reflect"
	"testing"
)

// An object whose keys are all the same gives a map with much room and one entry.
func TestRoomyMapsAreNotHeldUncounted(t *testing.T) {
	var a Arena
	typ := NewType(reflect.TypeFor[map[string]int]())
	roomy := a.Map(typ, 4096)
	typ.MapValue(roomy).Interface().(map[string]int)["same"] = 1
	a.Reset()
	if a.Map(typ, 1) == roomy && a.Held() < 4096*8 {
		t.Errorf("the map is kept, but only %d bytes are counted", a.Held())
	}
}

func TestLargeUseIsNotHeld(t *testing.T) {
	var a Arena
	a.Bytes(MaxHeld + 1)
	a.Reset()
	if a.Held() != 0 {
		t.Errorf("%d bytes are held", a.Held())
	}
}
