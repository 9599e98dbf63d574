package difftest

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// formats lists the values of the "format" option for each type or kind that has any.
var formats = map[any][]string{
	timeType:                         {"RFC3339", "RFC1123Z", "DateOnly", "'2006/01/02 15:04'", "unix", "unixmilli", "unixmicro", "unixnano"},
	reflect.TypeFor[time.Duration](): {"sec", "milli", "micro", "nano", "units", "iso8601"},
	reflect.TypeFor[[]byte]():        {"base64", "base64url", "base32", "base32hex", "base16", "hex", "array"},
	reflect.Float32:                  {"nonfinite"},
	reflect.Float64:                  {"nonfinite"},
	reflect.Slice:                    {"emitnull", "emitempty"},
	reflect.Map:                      {"emitnull", "emitempty"},
}

// strictTag draws a tag that version 2 accepts on f, after the earlier fields of its struct.
func (g *Gen) strictTag(f reflect.StructField, earlier []reflect.StructField) reflect.StructTag {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	plainStruct := t.Kind() == reflect.Struct && !hasMethods(t)
	switch {
	case !f.IsExported() || f.Anonymous && plainStruct && !g.oneIn(5):
		return ""
	case plainStruct && g.oneIn(6), g.collects(t, earlier):
		return `json:",embed"`
	}

	name := pick(g, f.Name, pick(g, tagNames...), pick(g, tagNames...))
	if slices.ContainsFunc(earlier, func(other reflect.StructField) bool { return memberName(other) == name }) {
		name += "_" + strconv.Itoa(len(earlier))
	}
	tag := name + pick(g, "", "", "", "", ",omitempty", ",omitempty", ",omitzero", ",omitzero,omitempty")
	tag += pick(g, "", "", "", "", "", ",case:ignore", ",case:strict")
	isNumber := reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64
	if isNumber && g.oneIn(5) || g.oneIn(100) {
		tag += ",string"
	}
	fitting := slices.Concat(formats[t], formats[t.Kind()])
	if g.formats && len(fitting) > 0 && g.oneIn(2) {
		tag += ",format:" + pick(g, fitting...)
	}
	return reflect.StructTag(fmt.Sprintf("json:%q", tag))
}

// collects draws whether a field of type t takes the struct's unknown members.
func (g *Gen) collects(t reflect.Type, earlier []reflect.StructField) bool {
	fits := t == rawType || t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && !hasMethods(t) && !hasMethods(t.Key())
	return fits && !slices.ContainsFunc(earlier, isEmbed) && g.oneIn(4)
}

func memberName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}
