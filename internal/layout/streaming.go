//go:build go1.27 && goexperiment.jsonv2

package layout

import (
	jsonv2 "encoding/json/v2"
	"reflect"
)

func streamsOut(t reflect.Type) bool { return Implements[jsonv2.MarshalerTo](t) }

func streamsIn(t reflect.Type) bool { return Implements[jsonv2.UnmarshalerFrom](t) }
