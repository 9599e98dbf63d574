package vector_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/guard"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/json"
)

// alike reports whether f's result changes when the kernels are turned on.
func alike(f func() string) error {
	var results []string
	vector.EveryWay(func() { results = append(results, f()) })
	if twins, kernels := results[0], results[len(results)-1]; twins != kernels {
		return fmt.Errorf("without kernels: %.2000s\nwith kernels:    %.2000s", twins, kernels)
	}
	return nil
}

// outcome words what f returns or panics with.
func outcome(f func() (any, error)) (text string) {
	defer func() {
		if r := recover(); r != nil {
			text = fmt.Sprint("panic: ", r)
		}
	}()
	v, err := f()
	return fmt.Sprintf("%s, %v\n", v, err)
}

func encodesAlike(v any) error {
	return alike(func() string {
		return outcome(func() (any, error) { return json.Marshal(v) }) +
			outcome(func() (any, error) { return json.MarshalIndent(v, ">", "\t") }) +
			outcome(func() (any, error) { return unescaped.Marshal(v) })
	})
}

var unescaped = json.New(json.NoHTMLEscape())

func decodesAlike(data []byte, t reflect.Type) error {
	return alike(func() string {
		return outcome(func() (any, error) {
			target := reflect.New(t).Interface()
			err := json.Unmarshal(data, target)
			return difftest.Dump(target), err
		}) + outcome(func() (any, error) {
			var out bytes.Buffer
			return fmt.Sprint(json.Valid(data), json.Compact(&out, data), json.Indent(&out, data, "", " "), &out), nil
		})
	})
}

func needKernels(t testing.TB) {
	if !vector.Enabled {
		t.Skip("no kernels")
	}
}

func TestJSONIsAlikeWithKernels(t *testing.T) {
	needKernels(t)
	memory := guard.Memory(t, 1<<20)
	difftest.Check(t, func(g *difftest.Gen, typ reflect.Type) error {
		v := g.Value(typ)
		moveString(v, memory)
		if err := encodesAlike(v.Addr().Interface()); err != nil {
			return fmt.Errorf("encoding %v:\n%w", typ, err)
		}
		doc := g.Document(typ)
		if err := decodesAlike(append(guard.Edges(memory, len(doc))[1][:0], doc...), typ); err != nil {
			return fmt.Errorf("decoding %q into %v:\n%w", doc, typ, err)
		}
		return nil
	}, append(difftest.Zoo(), difftest.Types(400)...), 6000)
}

// moveString makes the first string that it can set in v end where memory does.
func moveString(v reflect.Value, memory []byte) bool {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() && v.Len() > 0 {
			v.SetString(mem.String(append(guard.Edges(memory, v.Len())[1][:0], v.String()...)))
			return true
		}
	case reflect.Pointer:
		return moveString(v.Elem(), memory)
	case reflect.Struct:
		for _, field := range v.Fields() {
			if moveString(field, memory) {
				return true
			}
		}
	case reflect.Slice, reflect.Array:
		return v.Len() > 0 && moveString(v.Index(v.Len()-1), memory)
	}
	return false
}

// holders returns text in each of the places that the encoder has its own code for.
func holders(text []byte) any {
	s := mem.String(text)
	return &struct {
		Field    string
		Optional string `json:",omitempty"`
		Quoted   string `json:",string"`
		Pointer  *string
		List     []string
		Any      []any
		Map      map[string]string
		Bytes    []byte
	}{s, s, s, &s, []string{s, s}, []any{s, map[string]any{s: s}}, map[string]string{s: s, "key": s}, text}
}

func TestStringsAtGuardPages(t *testing.T) {
	needKernels(t)
	memory := guard.Memory(t, 4096)
	for _, unit := range []string{"abc", "é", "a世", "line\n", "<", "\u2028", "\xff"} {
		for n := range 140 {
			for _, text := range guard.Edges(memory, n) {
				copy(text, strings.Repeat(unit, n))
				if err := encodesAlike(holders(text)); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func FuzzJSONIsAlikeWithKernels(f *testing.F) {
	needKernels(f)
	f.Add([]byte(`{"b":[1,-2.5e-7,true,null,{}],"a":"é\n\u2028<"}`))
	memory := guard.Memory(f, 1<<16)
	f.Fuzz(func(t *testing.T, data []byte) {
		text := guard.Edges(memory, min(len(data), len(memory)))[1]
		copy(text, data)
		var v any
		_ = json.Unmarshal(text, &v) // nil is as good a value as any
		for _, err := range []error{decodesAlike(text, reflect.TypeFor[any]()), encodesAlike(v), encodesAlike(holders(text))} {
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}
