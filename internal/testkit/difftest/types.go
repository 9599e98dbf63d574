package difftest

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/behavior"
)

func typesOf(values ...any) []reflect.Type {
	types := make([]reflect.Type, len(values))
	for i, v := range values {
		types[i] = reflect.TypeOf(v)
	}
	return types
}

var (
	anyType = reflect.TypeFor[any]()
	rawType = reflect.TypeFor[json.RawMessage]()

	// commonTypes are what real programs use most, and so what has fast paths.
	commonTypes = append(typesOf(
		"", "", "", false, 0, 0, int8(0), int16(0), int32(0), int64(0),
		uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0), float32(0), 0.0, 0.0,
		new(string), new(int), new(int64), new(bool), new(float64), new(time.Time),
		[]byte{}, []string{}, []int{}, []float64{}, [][]int{}, []any{},
		map[string]any{}, map[string]string{}, map[string]int{},
		time.Time{}, time.Duration(0), json.Number(""), json.RawMessage{},
	), anyType, anyType)

	keyTypes = typesOf(
		0, int8(0), int64(0), uint8(0), uint64(0), uintptr(0), namedString(""), namedInt(0), json.Number(""),
		valueText{}, stringText(""), intText(0), new(pointerText), bothTexts(0), stringJSON(""), time.Time{},
	)

	// oddKeyTypes are refused by some toolchains, or in one direction.
	oddKeyTypes = append(typesOf(
		0.0, false, pointerText{}, appendText{}, valueJSON{}, [1]int{}, new(string), onlyUnmarshalText(""),
	), anyType, reflect.TypeFor[encoding.TextMarshaler]())

	unsupportedTypes = typesOf(make(chan int), func() {}, complex64(0))

	// Few names, so that fields often collide, exactly or in all but case.
	fieldNames = strings.Fields("A B C Ab AB K S ID Id Name Value Élan X_y LongerThanOneWord")
	tagNames   = []string{
		"a", "A", "b", "ab", "k", "s", "id", "name", "Name", "x_y", "x-y", "xy", "7", "élan", "名前", "\u212a", "ſ",
		"with space", "<&>", "a/b~c", "a.b", "$%#", "sevench", "eight_ch", "fifteen_letters", "sixteen_letters_",
		"a_name_that_is_longer_than_one_vector_register", "a_name_that_is_longer_than_one_vector_registex",
	}
	oddTagNames = []string{"-", "-", `a"b`, `a\b`, "'a'", "'a,b'", "\u2028", "tab\t", "\xff", "€", " "}
	tagOptions  = []string{"omitempty", "omitempty", "omitempty", "omitzero", "omitzero", "string"}
	oddOptions  = []string{
		"", "case:ignore", "case:strict", "case", "embed", "embed", "inline", "unknown",
		"omitEmpty", " omitempty", "omitempty ", "string:x", "format",
	}
)

// Types generates Scale(n) types, most of them structs.
func Types(n int) []reflect.Type {
	types := make([]reflect.Type, Scale(n))
	for i := range types {
		types[i] = NewGen(baseSeed() + uint64(i)).Type()
	}
	return types
}

// Type draws a type.
func (g *Gen) Type() reflect.Type {
	if g.oneIn(4) {
		return g.typ(3)
	}
	return g.structType(1 + g.below(3))
}

func (g *Gen) typ(depth int) reflect.Type {
	if depth <= 0 || g.oneIn(2) {
		return g.leafType()
	}
	switch g.below(9) {
	case 0, 1:
		return reflect.PointerTo(g.typ(depth - 1))
	case 2, 3:
		return reflect.SliceOf(g.typ(depth - 1))
	case 4:
		return reflect.ArrayOf(g.below(4), g.typ(depth-1))
	case 5, 6:
		return reflect.MapOf(g.keyType(), g.typ(depth-1))
	}
	return g.structType(depth - 1)
}

func (g *Gen) leafType() reflect.Type {
	switch {
	case g.hostile && g.oneIn(30) && !behavior.UnsupportedTypeLosesPlace:
		return pick(g, unsupportedTypes...)
	case g.oneIn(4):
		return pick(g, zoo...)
	}
	return pick(g, commonTypes...)
}

func (g *Gen) keyType() reflect.Type {
	switch {
	case g.hostile && g.oneIn(3):
		return pick(g, oddKeyTypes...)
	case g.oneIn(2):
		return pick(g, keyTypes...)
	}
	return reflect.TypeFor[string]()
}

func (g *Gen) structType(depth int) reflect.Type {
	n, sharedTag := g.below(7), ""
	if g.oneIn(15) {
		n, depth = g.below(80), 0
		sharedTag = pick(g, "", `json:",omitempty"`, `json:",omitzero"`)
	}
	var fields []reflect.StructField
	for i := range n {
		f := g.structField(depth)
		if slices.ContainsFunc(fields, func(other reflect.StructField) bool { return other.Name == f.Name }) {
			f.Name += strconv.Itoa(i)
		}
		if sharedTag != "" && !g.oneIn(10) {
			f.Tag = reflect.StructTag(sharedTag)
		}
		if g.strict {
			f.Tag = g.strictTag(f, fields)
		}
		fields = append(fields, f)
	}
	return reflect.StructOf(fields)
}

func (g *Gen) structField(depth int) reflect.StructField {
	f := reflect.StructField{Name: pick(g, fieldNames...), Type: g.typ(depth), Tag: g.tag()}
	switch {
	case g.oneIn(25):
		f.Name, f.PkgPath = "hidden", "difftest"
	case depth > 0 && g.oneIn(5):
		f.Anonymous, f.Type = true, g.embeddedType(depth-1)
		if !g.oneIn(5) {
			f.Tag = ""
		}
	}
	return f
}

// embeddedType draws a type that reflect can embed, which rules out methods and
// named types shaped like a pointer. The zoo covers those.
func (g *Gen) embeddedType(depth int) reflect.Type {
	t := pick(g, zoo...)
	if g.oneIn(2) || hasMethods(t) || t.Size() == reflect.TypeFor[*int]().Size() || t.Kind() == reflect.Interface {
		t = g.structType(depth)
	}
	if g.oneIn(3) {
		return reflect.PointerTo(t)
	}
	return t
}

func hasMethods(t reflect.Type) bool {
	return t.NumMethod() > 0 || reflect.PointerTo(t).NumMethod() > 0
}

func (g *Gen) tag() reflect.StructTag {
	if g.oneIn(4) {
		return ""
	}
	tag := pick(g, "", pick(g, tagNames...), pick(g, tagNames...))
	if g.oneIn(20) {
		tag = pick(g, oddTagNames...)
	}
	for g.oneIn(3) {
		tag += "," + pick(g, tagOptions...)
	}
	if g.hostile && g.oneIn(4) {
		tag += "," + pick(g, oddOptions...)
	}
	return reflect.StructTag(fmt.Sprintf("json:%q", tag))
}
