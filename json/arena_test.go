package json_test

import (
	"reflect"
	"testing"

	"github.com/briskgo/brisk/json"
)

func TestArenaWithAVariableThatIsNotZeroed(t *testing.T) {
	type target struct {
		A, B []int
		M, N map[string]int
		P, Q *int
	}
	arena := json.NewArena()
	defer arena.Release()
	var got target
	for range 3 {
		must(t, arena.Unmarshal([]byte(`{"A":[1,2],"M":{"a":1},"P":1}`), &got))
		arena.Reset()
		must(t, arena.Unmarshal([]byte(`{"A":[3,4],"B":[5,6],"M":{"b":2},"N":{"c":3},"P":2,"Q":3}`), &got))
		want := target{[]int{3, 4}, []int{5, 6}, map[string]int{"b": 2}, map[string]int{"c": 3}, new(2), new(3)}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
		arena.Reset()
		got = target{}
	}
}
