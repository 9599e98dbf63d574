package json_test

import (
	"fmt"

	"github.com/briskgo/brisk/json"
)

type Vehicle interface{ Wheels() int }

type Bicycle struct {
	Gears int `json:"gears"`
}

type Truck struct {
	Axles int `json:"axles"`
}

func (Bicycle) Wheels() int  { return 2 }
func (t *Truck) Wheels() int { return 2 * t.Axles }

func ExampleUnion() {
	codec := json.New(json.Union("type", map[string]Vehicle{"bicycle": Bicycle{}, "truck": &Truck{}}))

	var fleet []Vehicle
	if err := codec.Unmarshal([]byte(`[{"type":"bicycle","gears":7},{"axles":3,"type":"truck"}]`), &fleet); err != nil {
		panic(err)
	}
	fmt.Println(fleet[0].Wheels(), fleet[1].Wheels())

	data, _ := codec.Marshal(fleet)
	fmt.Println(string(data))
	// Output:
	// 2 6
	// [{"type":"bicycle","gears":7},{"type":"truck","axles":3}]
}
