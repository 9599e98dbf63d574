//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// A Func is a function from json/v2's MarshalFunc or MarshalToFunc.
type Func struct {
	param reflect.Type
	call  func(pointer any) ([]byte, error) // with a pointer to the value; nil if it streams
}

// streams reports whether f writes to an encoder. The standard package calls such a one.
func (f Func) streams() bool { return f.call == nil }

// A funcList is what a *jsonv2.Marshalers holds. That type is opaque, so the
// functions below note it when they make one.
type funcList struct {
	funcs     []Func
	signature *signature
}

var (
	funcLists mem.WeakMap[jsonv2.Marshalers, funcList]
	noFuncs   funcList
)

// MarshalFunc is json/v2's MarshalFunc, for a list that the engine can see into.
func MarshalFunc[T any](fn func(T) ([]byte, error)) *jsonv2.Marshalers {
	call := func(pointer any) ([]byte, error) { return fn(argument[T](pointer)) }
	return record(jsonv2.MarshalFunc(fn), Func{reflect.TypeFor[T](), call})
}

// MarshalToFunc is the same for json/v2's MarshalToFunc.
func MarshalToFunc[T any](fn func(*jsontext.Encoder, T) error) *jsonv2.Marshalers {
	return record(jsonv2.MarshalToFunc(fn), Func{param: reflect.TypeFor[T]()})
}

// argument returns pointer as a T if T is a pointer or interface, and else what it points to.
func argument[T any](pointer any) T {
	if v, ok := pointer.(T); ok {
		return v
	}
	return *pointer.(*T)
}

// JoinMarshalers is json/v2's JoinMarshalers. The engine can see into the result if it can into all parts.
func JoinMarshalers(lists ...*jsonv2.Marshalers) *jsonv2.Marshalers {
	joined := jsonv2.JoinMarshalers(lists...)
	var funcs []Func
	for _, list := range lists {
		if list == nil {
			continue
		}
		known, ok := funcLists.Get(list)
		if !ok {
			return joined
		}
		funcs = append(funcs, known.funcs...)
	}
	if joined == nil {
		return nil
	}
	return record(joined, funcs...)
}

func record(list *jsonv2.Marshalers, funcs ...Func) *jsonv2.Marshalers {
	var last *signature
	for _, f := range funcs {
		last = last.followedBy(f.param)
	}
	funcLists.Put(list, funcList{funcs, last})
	return list
}

// A signature stands for the types of a list of Funcs. Lists with the same
// types have the same one, and that of the empty list is nil.
type signature struct {
	before *signature
	last   reflect.Type
}

var signatures sync.Map // from a signature to its one address

func (s *signature) followedBy(t reflect.Type) *signature {
	longer := signature{s, t}
	known, _ := signatures.LoadOrStore(longer, &longer)
	return known.(*signature)
}

func (s *signature) types() []reflect.Type {
	if s == nil {
		return nil
	}
	return append(s.before.types(), s.last)
}

// funcConversion returns the function for a value that the Func at index takes.
func (c *compiler) funcConversion(v variant, index int) encodeFunc {
	param := c.funcParams[index]
	s := newSite(v, method.JSON)
	s.receiver = newReceiver(v, param == v.typ && param.Kind() != reflect.Interface)
	s.named, s.isFunc = param, true
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		if e.funcs[index].streams() {
			return e.appendByStandard(b, s.at(p), v.quoted)
		}
		output, err := e.funcs[index].call(s.at(p))
		return e.appendOutput(b, s, output, err)
	}
}
