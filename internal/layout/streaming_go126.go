//go:build !go1.27 && goexperiment.jsonv2

package layout

import (
	jsonv2 "encoding/json/v2"
	"reflect"
)

// go vet lets only a file for Go 1.27 name json/v2 there, so the experiment in 1.26 needs its own.

func streamsOut(t reflect.Type) bool { return Implements[jsonv2.MarshalerTo](t) }

func streamsIn(t reflect.Type) bool { return Implements[jsonv2.UnmarshalerFrom](t) }
