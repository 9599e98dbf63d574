//go:build !goexperiment.jsonv2

package layout

import "reflect"

// Without json/v2 there are no streaming methods.

func streamsOut(reflect.Type) bool { return false }

func streamsIn(reflect.Type) bool { return false }
