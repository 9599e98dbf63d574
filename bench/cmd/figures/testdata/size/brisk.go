//go:build brisk

package main

import "github.com/briskgo/brisk/json"

func init() {
	marshalers = append(marshalers, json.Marshal)
	unmarshalers = append(unmarshalers, json.Unmarshal)
}
