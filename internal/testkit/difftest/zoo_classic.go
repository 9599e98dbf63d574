//go:build !goexperiment.jsonv2

package difftest

import "reflect"

// The classic encoding/json has neither streaming methods nor the errors of version 2.

var streamingZoo []reflect.Type

func describeV2Fields(error) string { return "" }
