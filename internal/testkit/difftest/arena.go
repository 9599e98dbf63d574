package difftest

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"

	"github.com/briskgo/brisk/json"
)

// Arenas is the property that an arena decodes documents for type t as
// Unmarshal does, although it has been used for others before.
func Arenas(g *Gen, t reflect.Type) error {
	earlier := g.documents(t)
	return shrinkInput(g.target(t), g.documents(t), func(target Target, docs ...[]byte) error {
		return InArena(earlier, target, docs...)
	})
}

// InArena compares Unmarshal on an arena with encoding/json's. The arena first
// holds the earlier documents, and is reset. Then docs are decoded into one
// target, and each into a target of its own, and all results are changed as
// their owners may: none of that may show in another.
func InArena(earlier [][]byte, target Target, docs ...[]byte) error {
	return compareInArena((*json.Arena).Unmarshal, oracle.unmarshal, earlier, target, docs)
}

type unmarshalFunc = func([]byte, any) error

func compareInArena(ours func(*json.Arena, []byte, any) error, standard unmarshalFunc, earlier [][]byte, target Target, docs [][]byte) error {
	arena := json.NewArena()
	defer arena.Release()
	inArena := func(data []byte, v any) error { return ours(arena, data, v) }
	record(inArena, func(unmarshal unmarshalFunc, _ *transcript) { // which survives a method's panic
		for _, doc := range earlier {
			used := reflect.New(target.Type)
			_ = unmarshal(doc, used.Interface()) // a failure leaves its traces too
			edit(used, 0)
		}
	})
	arena.Reset()

	return compareOn(inArena, standard, func(unmarshal unmarshalFunc, t *transcript) {
		t.unmarshalEach(unmarshal, target, docs)
		t.editEach(unmarshal, target.Type, docs)
	}, func() string {
		return fmt.Sprintf("%s\nin an arena that held %s", describeInput(target, docs), quote(clip(string(bytes.Join(earlier, []byte(" and "))))))
	})
}

// editEach decodes each of docs into a new value, edits all the results, and notes what they hold then.
func (t *transcript) editEach(unmarshal unmarshalFunc, typ reflect.Type, docs [][]byte) {
	var results []any
	for _, doc := range docs {
		result := reflect.New(typ).Interface()
		if unmarshal(bytes.Clone(doc), result) == nil {
			results = append(results, result)
		}
	}
	for _, result := range results {
		edit(reflect.ValueOf(result), 0)
	}
	if len(docs[0])%128 == 100 { // now and then, since a collection takes far longer than a case
		runtime.GC()
	}
	t.add("the results, once their slices are appended to and their nil pointers and maps are filled,", Dump(results))
}

// edit changes v as its owner may: it appends to each slice, adds to each map, and stores new pointers.
func edit(v reflect.Value, depth int) {
	if depth > maxDumpDepth || !v.IsValid() || v.Type() == timeType {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		edit(v.Elem(), depth+1)
		if v.IsNil() && v.CanSet() {
			v.Set(ownValue(v.Type().Elem()).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() && v.CanSet() {
			held := addressable(v.Elem())
			edit(held, depth+1)
			v.Set(held)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if isReachable(v.Type().Field(i)) {
				edit(field(v, i), depth+1)
			}
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			edit(v.Index(i), depth+1)
		}
		if v.Kind() == reflect.Slice {
			v.Set(reflect.Append(v, ownValue(v.Type().Elem())))
		}
	case reflect.Map:
		editMap(v, depth)
	}
}

func editMap(v reflect.Value, depth int) {
	if v.IsNil() {
		return
	}
	for _, key := range v.MapKeys() {
		if elem := v.MapIndex(key); elem.IsValid() { // a NaN key is never found
			held := addressable(elem)
			edit(held, depth+1)
			v.SetMapIndex(key, held)
		}
	}
	if v.Type().Key().Kind() == reflect.String {
		v.SetMapIndex(reflect.ValueOf("added by the owner").Convert(v.Type().Key()), ownValue(v.Type().Elem()))
	}
}

// ownValue returns a value from the ordinary heap that is always the same for a type.
func ownValue(t reflect.Type) reflect.Value {
	g := NewGen(1)
	g.budget = 2
	return g.value(t)
}
