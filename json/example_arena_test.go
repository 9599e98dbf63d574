package json_test

import (
	"fmt"

	"github.com/briskgo/brisk/json"
)

func ExampleArena() {
	arena := json.NewArena()
	defer arena.Release()

	total := 0
	for _, message := range []string{`{"counts":[1,2]}`, `{"counts":[3]}`} {
		var order struct{ Counts []int }
		if err := arena.Unmarshal([]byte(message), &order); err != nil {
			panic(err)
		}
		for _, count := range order.Counts {
			total += count
		}
		arena.Reset() // order is gone from here on
	}
	fmt.Println(total)
	// Output: 6
}
