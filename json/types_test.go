package json_test

import (
	"encoding"
	std "encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

type byPointer struct{ N int }

func (*byPointer) MarshalJSON() ([]byte, error) { return []byte(`"method"`), nil }

func TestOddTypeShapes(t *testing.T) {
	type middle struct{ difftest.Base }
	type outer struct {
		middle
		Omitted *int `json:",omitempty"`
	}
	type onePointer struct{ P *int }
	type oneMap struct{ M map[string]int }
	encodesAlike(t, outer{})
	encodesAlike(t, outer{middle{difftest.Base{ID: 1, Name: "n"}}, new(2)})
	encodesAlike(t, struct{ *difftest.Base }{})
	encodesAlike(t, struct{ *difftest.Middle }{&difftest.Middle{Note: new("n")}})
	for _, p := range []*int{nil, new(7)} {
		encodesAlike(t, onePointer{p})
		encodesAlike(t, [1]*int{p})
		encodesAlike(t, struct{ Inner [1]onePointer }{[1]onePointer{{p}}})
	}
	for _, m := range []map[string]int{nil, {"k": 7}} {
		encodesAlike(t, oneMap{m})
		encodesAlike(t, [1]map[string]int{m})
	}
	encodesAlike(t, byPointer{1})
	encodesAlike(t, [1]byPointer{{1}})
	encodesAlike(t, struct{ Field byPointer }{})
	encodesAlike(t, struct{ List []byPointer }{[]byPointer{{1}}})
	encodesAlike[any](t, nil)
}

func TestNilPointersAsKeys(t *testing.T) {
	var none *big.Int // whose methods take nil
	encodesAlike(t, map[*big.Int]int{none: 1})
	encodesAlike(t, map[**big.Int]int{&none: 1})
	encodesAlike(t, map[any]int{none: 1})
	encodesAlike(t, map[encoding.TextMarshaler]int{none: 1})
	encodesAlike(t, map[encoding.TextAppender]int{none: 1, big.NewInt(2): 2})
	encodesAlike(t, map[*encoding.TextMarshaler]int{new(encoding.TextMarshaler(none)): 1})
}

func TestFormatOption(t *testing.T) {
	type formatted struct {
		N int `json:",format:hex"`
	}
	encodesAlike(t, formatted{1})
	decodesAlike[formatted](t, `{"N":1}`, `{}`, `null`, `[]`)
}

func TestBadTargets(t *testing.T) {
	for _, v := range []any{nil, 1, map[string]int{}, (*int)(nil), struct{}{}} {
		target := difftest.Target{New: func() any { return v }}
		same(t, difftest.Unmarshal(target, []byte("1"), []byte("{")))
		same(t, difftest.Stream(difftest.Script{Data: []byte("1 2 {"), Calls: "DOAD", Target: target}))
	}
}

func TestKeysMatchAlikeAtEveryStructSize(t *testing.T) {
	spellings := []func(string) string{
		func(key string) string { return key },
		strings.ToUpper,
		strings.ToLower,
		strings.NewReplacer("K", `\u004b`, "s", `\u0073`).Replace,
		strings.NewReplacer("K", "\u212a", "s", "ſ").Replace,
		strings.NewReplacer("K", `\u212a`).Replace,
		func(key string) string { return key + "x" },
	}
	var fields []reflect.StructField
	for n := 1; n <= 300; n++ {
		name := fmt.Sprintf("Keys%s%d", strings.Repeat("o", n%23), n)
		if n%10 == 0 { // differs from its neighbour only in case
			name = strings.ToUpper(fields[n-2].Name)
		}
		fields = append(fields, reflect.StructField{Name: name, Type: reflect.TypeFor[int]()})
		if n > 70 && n%64 > 1 && n%50 != 0 {
			continue
		}
		target := difftest.Target{Type: reflect.StructOf(fields)}
		for _, spell := range spellings {
			var forward, backward []string
			for i := range fields {
				forward = append(forward, fmt.Sprintf(`"%s":%d`, spell(fields[i].Name), i+1))
				backward = append(backward, fmt.Sprintf(`"%s":%d`, spell(fields[n-1-i].Name), i+1))
			}
			for _, members := range [][]string{forward, backward} {
				same(t, difftest.Unmarshal(target, []byte("{"+strings.Join(members, ",")+"}")))
			}
		}
	}
}

func TestNamesBeyondASCII(t *testing.T) {
	type record struct {
		A int `json:"имя"`
		B int `json:"ИМЯ"`
		C int `json:"Kelvin"`
		D int `json:"kELVIN"`
		E int `json:"maſſ"`
		F int `json:"a long name with one é in the middle of it"`
	}
	keys := []string{"имя", "ИМЯ", "Имя", "имяя", "\u212aelvin", "kelvin", "kELVIN", "\u212aELVIN", "MASS", "maſs", "A LONG NAME WITH ONE É IN THE MIDDLE OF IT", ""}
	for _, first := range keys {
		for _, second := range keys {
			same(t, difftest.Unmarshal(difftest.Target{Type: reflect.TypeFor[record]()}, fmt.Appendf(nil, `{"%s":1,"%s":2}`, first, second)))
		}
	}
}

func TestFilledTargetsAndRepeatedKeys(t *testing.T) {
	type pair struct{ A, B int }
	type state struct {
		Map     map[string]pair
		Slice   []pair
		Array   [2]pair
		Pointer *pair
		Any     any
	}
	members := []string{
		`"Map":{"x":{"A":1},"y":{"A":2}},"Slice":[{"A":1},{"A":2},{"A":3}],"Array":[{"A":1},{"A":2}],"Pointer":{"A":1},"Any":{"A":1}`,
		`"Map":{"x":{"B":3}},"Slice":[{"B":4}],"Array":[{"B":5}],"Pointer":{"B":6},"Any":{"B":7}`,
		`"Map":{},"Slice":[],"Array":[],"Pointer":{},"Any":[]`,
		`"Map":null,"Slice":null,"Array":null,"Pointer":null,"Any":null`,
	}
	filled := difftest.Target{New: func() any {
		return &state{Map: map[string]pair{"z": {8, 9}}, Slice: []pair{{8, 9}, {8, 9}}[:1], Any: &pair{8, 9}}
	}}
	for _, target := range []difftest.Target{difftest.Zero[state](), filled} {
		for _, a := range members {
			for _, b := range members {
				same(t, difftest.Unmarshal(target, []byte("{"+a+"}"), []byte("{"+b+"}"), []byte("{"+members[0]+"}")))
				same(t, difftest.Unmarshal(target, []byte("{"+a+","+b+"}")))
				same(t, difftest.Unmarshal(target, []byte("{"+a+","+b+","+members[0]+"}")))
				same(t, difftest.Unmarshal(target, []byte("{"+a+"}"), []byte("{"+b+",}")))
			}
		}
	}
}

func TestDecodingGoesOnAfterATypeError(t *testing.T) {
	type order struct {
		Customer struct{ Age, Visits int }
		Total    int8
		Note     string
	}
	const text = `{"Customer":{"Age":"old","Visits":3},"Total":300,"Note":"kept"}`
	var v order
	err := json.Unmarshal([]byte(text), &v)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || e.Field != "Customer.Age" {
		t.Errorf("got %v, want a type error at Customer.Age", err)
	}
	if v.Customer.Visits != 3 || v.Note != "kept" {
		t.Errorf("got %+v", v)
	}
	decodesAlike[order](t, text)
	decodesAlike[map[string][]order](t, `{"a":[{},`+text+`,7],"b":{},"c":[{"Note":"kept"}]}`)
}

func TestThousandsOfNewTypes(t *testing.T) {
	for i := range 3000 {
		typ := reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("New", i), Type: reflect.TypeFor[int]()}})
		text := fmt.Sprintf(`{"New%d":%[1]d}`, i)
		v := reflect.New(typ).Interface()
		must(t, json.Unmarshal([]byte(text), v))
		if got, err := json.Marshal(v); err != nil || string(got) != text {
			t.Fatalf("got %s, %v; want %s", got, err, text)
		}
	}
}

// unseen is recursive, and a new type for each T.
type unseen[T any] struct {
	Value  T                     `json:"value"`
	Next   *unseen[T]            `json:"next,omitempty"`
	List   []unseen[T]           `json:"list,omitempty"`
	ByName map[string]*unseen[T] `json:"byName,omitempty"`
}

func meetAtOnce[T any](t *testing.T) {
	const text = `{"value":1,"next":{"value":2,"list":[{"value":3,"byName":{"a":{"value":4}}}]}}`
	start := make(chan struct{})
	var group sync.WaitGroup
	for i := range 64 {
		group.Go(func() {
			<-start
			var v unseen[T]
			if i%2 == 0 {
				_, _ = json.Marshal(v.List) // enter the cycle of types elsewhere, by encoding
			}
			err := json.Unmarshal([]byte(text), &v)
			if got, marshalErr := json.Marshal(v); err != nil || string(got) != text {
				t.Errorf("got %s, %v, %v", got, err, marshalErr)
			}
		})
	}
	close(start)
	group.Wait()
}

func TestGoroutinesMeetANewRecursiveType(t *testing.T) {
	for _, meet := range []func(*testing.T){
		meetAtOnce[int], meetAtOnce[int8], meetAtOnce[uint], meetAtOnce[float64], meetAtOnce[any], meetAtOnce[*int],
	} {
		meet(t)
	}
}

func TestSpaceBeforeColons(t *testing.T) {
	type row struct {
		ID                             int
		Name                           string
		AKeyThatFillsAllOfTheFourWords bool
	}
	const spaced, plain = `{"ID" : 1, "name" :"a", "AKeyThatFillsAllOfTheFourWords" : true},`, `{"ID":2,"Name"  : "b"},`
	for _, text := range []string{spaced + spaced + plain + spaced + `{}`, spaced + `{"ID" ; 1}`, spaced + `{"ID" :}`} {
		var got, want []row
		err, wantErr := json.Unmarshal([]byte("["+text+"]"), &got), std.Unmarshal([]byte("["+text+"]"), &want)
		if !slices.Equal(got, want) || !sameFailure(err, wantErr) {
			t.Errorf("%s: got %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	}
}
