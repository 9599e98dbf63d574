//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"encoding/json/jsontext"
	"fmt"

	"github.com/briskgo/brisk/json/v2"
)

func Example() {
	var order struct {
		Item string `json:"item"`
	}
	err := json.Unmarshal([]byte(`{"item":"tea"}`), &order, json.RejectUnknownMembers(true))
	if err != nil {
		panic(err)
	}
	data, err := json.Marshal(order, jsontext.WithIndent("  "))
	fmt.Println(string(data), err)
	// Output:
	// {
	//   "item": "tea"
	// } <nil>
}

type Order struct{ Item string }

func (o *Order) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	type plain Order
	return json.UnmarshalDecode(dec, (*plain)(o))
}

func ExampleUnmarshalDecode() {
	var orders []Order
	err := json.Unmarshal([]byte(`[{"Item":"tea"},{"Item":"milk"}]`), &orders)
	fmt.Println(orders, err)
	// Output: [{tea} {milk}] <nil>
}
