//go:build go1.27 && goexperiment.jsonv2

package stream

import (
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// A reach says what decoding into a type can come to meet.
type reach struct {
	ownMethod  bool // the type decodes itself
	streaming  bool // some type within it has UnmarshalJSONFrom
	interfaces bool // it has interfaces, which may hold such a type
}

var (
	reaches   layout.Cache[reach]
	reachesMu sync.Mutex // held for Put
)

// reachOf returns the reach of what v points to, or nil if v is no pointer.
func reachOf(v any) *reach {
	if r := reaches.Get(mem.TypeOf(v)); r != nil {
		return r
	}
	t := reflect.TypeOf(v)
	if t == nil || t.Kind() != reflect.Pointer {
		return nil
	}
	r := &reach{ownMethod: layout.Unmarshals(t.Elem()) != method.None && !layout.IsOptional(t.Elem())}
	r.add(t.Elem(), map[reflect.Type]bool{})
	reachesMu.Lock()
	defer reachesMu.Unlock()
	reaches.Put(mem.TypeOf(v), r)
	return r
}

// add notes what t and the types within it reach.
func (r *reach) add(t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch kind := layout.Unmarshals(t); {
	case layout.IsOptional(t): // the engine does not call its method
		r.add(t.Field(0).Type, seen)
	case kind == method.Streaming:
		r.streaming = true
	case kind != method.None:
	case t.Kind() == reflect.Interface:
		r.interfaces = true
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				r.add(field.Type, seen)
			}
		}
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Array, t.Kind() == reflect.Map:
		r.add(t.Elem(), seen)
	}
}
