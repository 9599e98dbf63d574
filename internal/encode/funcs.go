//go:build go1.27 && goexperiment.jsonv2

package encode

import (
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// A Func is a function from json/v2's MarshalFunc.
//
// Those from MarshalToFunc are not among them. They commonly ask their encoder
// where in the document they are, and only the standard package's own can say.
type Func struct {
	param reflect.Type
	call  func(pointer any) ([]byte, error) // with a pointer to the value
}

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
		output, err := e.funcs[index].call(s.at(p))
		return e.appendOutput(b, s, output, err)
	}
}
