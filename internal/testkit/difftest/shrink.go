package difftest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"
)

// shrinkTime bounds the search for a smaller type; it is spent only on failure.
const shrinkTime = 2 * time.Second

// shrinkType looks for a simpler type than t on which p fails too, and returns
// that failure, or else err.
func shrinkType(p Property, t reflect.Type, err error) error {
	deadline := time.Now().Add(shrinkTime)
	candidates := simplerTypes(t)
	for len(candidates) > 0 && time.Now().Before(deadline) {
		t, candidates = candidates[0], candidates[1:]
		for seed := range uint64(200) {
			if smaller := p(NewGen(seed), t); smaller != nil {
				err, candidates = smaller, simplerTypes(t)
				break
			}
		}
	}
	return err
}

// simplerTypes lists the parts of an unnamed type, and then the type with some
// of its fields left out or made simpler.
func simplerTypes(t reflect.Type) []reflect.Type {
	if t.Name() != "" {
		return nil
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return []reflect.Type{t.Elem()}
	case reflect.Struct:
		var types []reflect.Type
		fields := slices.Collect(t.Fields())
		if slices.ContainsFunc(fields, cannotRebuild) {
			return nil
		}
		for _, f := range fields {
			types = append(types, f.Type)
		}
		for n := (len(fields) + 1) / 2; n > 0; n /= 2 {
			for i := 0; i+n <= len(fields); i += n {
				types = append(types, reflect.StructOf(slices.Concat(fields[:i], fields[i+n:])))
			}
		}
		for i, f := range fields {
			for _, simpler := range simplerTypes(f.Type) {
				if f.Type = simpler; !f.Anonymous || simpler.Name() == "" && simpler.Kind() == reflect.Struct {
					types = append(types, reflect.StructOf(slices.Concat(fields[:i], []reflect.StructField{f}, fields[i+1:])))
				}
			}
		}
		return types
	}
	return nil
}

// cannotRebuild reports whether reflect.StructOf may refuse the field.
func cannotRebuild(f reflect.StructField) bool {
	return f.Anonymous && (!f.IsExported() || hasMethods(f.Type))
}

// shrinkValue returns check's error, after clearing every part of v that is
// not needed for one.
func shrinkValue(v reflect.Value, check func() error) error {
	err := check()
	if err == nil {
		return nil
	}
	try := func(v, simpler reflect.Value) bool {
		old := addressable(v)
		v.Set(simpler)
		if smaller := check(); smaller != nil {
			err = smaller
			return true
		}
		v.Set(old)
		return false
	}
	simplify(v, try)
	return err
}

// simplify offers simpler contents for v and its parts to try, which reports
// whether it kept them.
func simplify(v reflect.Value, try func(v, simpler reflect.Value) bool) {
	if v.IsZero() || try(v, reflect.Zero(v.Type())) || v.Type() == timeType {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		simplify(v.Elem(), try)
	case reflect.Struct:
		for i := range v.NumField() {
			if isReachable(v.Type().Field(i)) {
				simplify(field(v, i), try)
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			rest := reflect.MakeMap(v.Type())
			for k, elem := range v.Seq2() {
				rest.SetMapIndex(k, elem)
			}
			rest.SetMapIndex(key, reflect.Value{})
			try(v, rest)
		}
	case reflect.String, reflect.Slice:
		for v.Len() > 0 && (try(v, v.Slice(0, v.Len()-1)) || try(v, v.Slice(1, v.Len()))) {
			continue
		}
	}
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Array {
		for i := range v.Len() {
			simplify(v.Index(i), try)
		}
	}
}

// shrinkInput returns check's error, for the simplest target and the least of docs that still give one.
func shrinkInput(target Target, docs [][]byte, check func(Target, ...[]byte) error) error {
	err := check(target, docs...)
	if err == nil {
		return nil
	}
	if check(Target{Type: target.Type}, docs...) != nil {
		target.Seed = 0
	}
	for i := range docs {
		if check(target, docs[i]) != nil {
			docs = docs[i : i+1]
			break
		}
	}
	for i := range docs {
		err = cmp.Or(shrinkBytes(&docs[i], func() error { return check(target, docs...) }), err)
	}
	return err
}

// shrinkBytes returns check's error, after cutting from *data every member,
// element and run of bytes that is not needed for one.
func shrinkBytes(data *[]byte, check func() error) error {
	err := check()
	if err == nil {
		return nil
	}
	cut := func(i, j int) bool {
		old := *data
		if i == j {
			return false
		}
		*data = slices.Concat(old[:i], old[j:])
		if smaller := check(); smaller != nil {
			err = smaller
			return true
		}
		*data = old
		return false
	}
	for i := 0; i < len(*data); i++ {
		if strings.IndexByte("[{,", (*data)[i]) < 0 {
			continue
		}
		end := memberEnd(*data, i+1)
		isLast := end == len(*data) || (*data)[end] != ','
		if !isLast && cut(i+1, end+1) || isLast && (cut(i, end) || cut(i+1, end)) {
			i--
		}
	}
	for n := len(*data) / 2; n > 0; n = n * 2 / 3 {
		for i := 0; i+n <= len(*data); {
			if !cut(i, i+n) {
				i += 1 + n/8
			}
		}
	}
	return err
}

// memberEnd finds the comma or closing bracket that ends the value or member
// at data[i:], or else the end of data, which need not be valid.
func memberEnd(data []byte, i int) int {
	depth, quoted := 0, false
	for ; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
		case depth == 0 && (c == ',' || c == ']' || c == '}'):
			return i
		case c == ']' || c == '}':
			depth--
		}
	}
	return len(data)
}
