package json_test

import (
	"fmt"

	"github.com/briskgo/brisk/json"
)

func ExampleExplain() {
	var order struct {
		Items []struct {
			Count int `json:"count"`
		} `json:"items"`
	}
	data := []byte(`{"items": [
  {"count": 1},
  {"count": "two"}
]}`)
	if err := json.Unmarshal(data, &order); err != nil {
		fmt.Println(json.Explain(err, data, &order))
	}
	// Output: line 3, column 13, at "/items/1/count": expected an integer, found a string
}
