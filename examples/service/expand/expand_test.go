package expand

import (
	"fmt"
	"math"
	"testing"
)

func TestNumbers(t *testing.T) {
	for _, payload := range [][]int{nil, {0, 1, 2}, {9, 10, -9, -10, 1000}, {math.MinInt, math.MaxInt}, {math.MinInt}} {
		want := Reply{TransactionID: "a1"}
		for _, n := range payload {
			want.Exp += fmt.Sprintf("%d,", n)
		}
		if got, err := Numbers(t.Context(), Request{"a1", payload}); got != want || err != nil {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
}
