package difftest

import (
	"bytes"
	"cmp"
	std "encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/briskgo/brisk/json"
)

// variant is the interface type of the unions under test.
type variant interface{}

// unionTag is the tag of each of them, under a key that no drawn struct has.
const unionTag = `"@case":"it"`

// Unions is the property that a union with a case for the struct t gives what
// encoding/json gives for t itself, wherever in the object the tag stands. Its
// errors are its own. It holds for any other type without looking.
func Unions(g *Gen, t reflect.Type) error {
	if t.Kind() != reflect.Struct || hasMethods(t) || collectsMembers(t, 0) {
		return nil
	}
	caseType := pick(g, t, reflect.PointerTo(t))
	example := reflect.Zero(caseType).Interface()
	codec := json.New(json.Union("@case", map[string]variant{"it": example}))
	return cmp.Or(g.decodeUnion(codec, t, caseType), g.encodeUnion(codec, t, caseType))
}

// collectsMembers reports whether the struct t may have a field for unknown members, where the tag could end up.
func collectsMembers(t reflect.Type, depth int) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && depth < 4 && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return isEmbed(f) || f.Anonymous && collectsMembers(f.Type, depth+1)
	})
}

func (g *Gen) decodeUnion(codec *json.Codec, t, caseType reflect.Type) error {
	g.budget = 40
	d := drafter{Gen: g, stray: pick(g, 0, 0, 30)}
	object := d.disturb(node{text: "{", kids: d.members(t, 0)})
	tag := node{key: g.spell("@case"), text: g.spell("it")}
	object.kids = slices.Insert(object.kids, g.below(len(object.kids)+1), tag)
	// The spaces put the end of the scanner's window somewhere in the object, now and then.
	doc := g.print(bytes.Repeat([]byte(" "), pick(g, 0, 0, 16<<10-g.below(200))), object, g.oneIn(3))

	arena := codec.NewArena()
	defer arena.Release()
	unmarshal := pick(g, codec.Unmarshal, arena.Unmarshal, func(data []byte, v any) error {
		return codec.NewDecoder(&scriptReader{Script: Script{Data: data, Reads: []int{1 + len(data)/7}}}).Decode(v)
	})
	ours := func() (got variant, err error) {
		err = unmarshal(doc, &got)
		return got, err
	}
	standard := func() (variant, error) {
		target := reflect.New(caseType)
		err := std.Unmarshal(doc, target.Interface())
		return target.Elem().Interface(), err
	}
	return compareOn(ours, standard, func(decode func() (variant, error), t *transcript) {
		v, err := decode()
		t.outcome(Dump(v), err)
	}, func() string {
		return fmt.Sprintf("case: %s\ninput: %s", typeName(caseType), quote(clip(string(bytes.TrimSpace(doc)))))
	})
}

func (g *Gen) encodeUnion(codec *json.Codec, t, caseType reflect.Type) error {
	v := g.Value(t)
	if caseType != t {
		v = v.Addr()
	}
	held := []variant{v.Interface()}
	ours := func() ([]byte, error) { return codec.Marshal(held) }
	standard := func() ([]byte, error) {
		out, err := std.Marshal(held)
		if string(out) == "[{}]" {
			return []byte("[{" + unionTag + "}]"), err
		}
		return bytes.Replace(out, []byte("{"), []byte("{"+unionTag+","), 1), err
	}
	return compareOn(ours, standard, func(encode func() ([]byte, error), t *transcript) {
		out, err := encode()
		t.outcome(string(out), err)
	}, func() string { return "value: " + clip(Dump(held)) })
}
