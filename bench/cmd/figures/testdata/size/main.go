// This program uses encoding/json and, with the tag brisk, package json as well.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

var (
	marshalers   = []func(any) ([]byte, error){json.Marshal}
	unmarshalers = []func([]byte, any) error{json.Unmarshal}
)

func main() {
	for i, marshal := range marshalers {
		var v struct{ Args []string }
		data, err := marshal(map[string]any{"Args": os.Args})
		fmt.Println(err, unmarshalers[i](data, &v), v)
	}
}
