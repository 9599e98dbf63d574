package documents

import (
	std "encoding/json"
	"reflect"
	"testing"

	"github.com/bytedance/sonic/ast"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/sjson"
	"github.com/valyala/fastjson"

	"github.com/briskgo/brisk/json"
)

const newValue = "redacted"

func sameJSON(a, b []byte) bool {
	var one, other any
	return std.Unmarshal(a, &one) == nil && std.Unmarshal(b, &other) == nil && reflect.DeepEqual(one, other)
}

// editors change the string at each path: they delete it where deletes says so, and else set it.
// Those whose name ends in "buffer" write to memory that they keep. None changes its input.
func editors(deletes ...bool) []way[[]byte] {
	edits := make([]json.Edit, len(deletes))
	brisk := func(dst []byte, in *input) []byte {
		for i := range edits {
			edits[i] = json.Edit{Pointer: in.paths[i].pointer, Value: newValue, Delete: deletes[i]}
		}
		return must(json.AppendEdits(dst, in.doc, edits...))
	}
	bySjson := func(doc []byte, in *input, inPlace bool) []byte {
		for i := range in.paths {
			if deletes[i] {
				doc = must(sjson.DeleteBytes(doc, in.paths[i].dotted))
			} else {
				options := sjson.Options{Optimistic: true, ReplaceInPlace: inPlace || i > 0}
				doc = must(sjson.SetBytesOptions(doc, in.paths[i].dotted, newValue, &options))
			}
		}
		return doc
	}
	var briskBuffer, sjsonBuffer, fastBuffer []byte
	fastValue := fastjson.MustParse(`"` + newValue + `"`)

	return []way[[]byte]{
		{"brisk", func(in *input) []byte { return brisk(nil, in) }},
		{"sjson", func(in *input) []byte { return bySjson(in.doc, in, false) }},
		{"sonic", func(in *input) []byte {
			root := ast.NewRaw(view(in.doc))
			for i, p := range in.paths {
				last := len(p.keys) - 1
				if parent := root.GetByPath(p.steps[:last]...); deletes[i] {
					must(parent.Unset(p.keys[last]))
				} else {
					must(parent.Set(p.keys[last], ast.NewString(newValue)))
				}
			}
			return must(root.MarshalJSON())
		}},
		{"brisk-buffer", func(in *input) []byte {
			briskBuffer = brisk(briskBuffer[:0], in)
			return briskBuffer
		}},
		{"sjson-buffer", func(in *input) []byte {
			sjsonBuffer = bySjson(append(sjsonBuffer[:0], in.doc...), in, true)
			return sjsonBuffer
		}},
		{"fastjson-buffer", func(in *input) []byte {
			root := must(fastParser.ParseBytes(in.doc))
			for i, p := range in.paths {
				last := len(p.keys) - 1
				if parent := root.Get(p.keys[:last]...); deletes[i] {
					parent.Del(p.keys[last])
				} else {
					parent.Set(p.keys[last], fastValue)
				}
			}
			fastBuffer = root.MarshalTo(fastBuffer[:0])
			return fastBuffer
		}},
	}
}

func BenchmarkSet(b *testing.B)    { compare(b, withPaths(1), sameJSON, editors(false)) }
func BenchmarkDelete(b *testing.B) { compare(b, withPaths(1), sameJSON, editors(true)) }
func BenchmarkThreeEdits(b *testing.B) {
	compare(b, withPaths(3), sameJSON, editors(false, true, false))
}

// BenchmarkPatch decodes and applies a patch of five operations.
func BenchmarkPatch(b *testing.B) {
	prepare := func(doc []byte) input {
		p := spread(doc, 3)
		return input{doc: doc, patch: must(json.Marshal([]map[string]any{
			{"op": "test", "path": p[0].pointer, "value": must(json.Get(doc, p[0].pointer))},
			{"op": "replace", "path": p[0].pointer, "value": newValue},
			{"op": "copy", "from": p[1].pointer, "path": p[1].pointer + "_old"},
			{"op": "add", "path": p[2].pointer + "_new", "value": []int{1, 2}},
			{"op": "remove", "path": p[2].pointer},
		}))}
	}
	compare(b, prepare, sameJSON, []way[[]byte]{
		{"brisk", func(in *input) []byte { return must(json.Patch(in.doc, in.patch)) }},
		{"json-patch", func(in *input) []byte { return must(must(jsonpatch.DecodePatch(in.patch)).Apply(in.doc)) }},
	})
}

// BenchmarkMergePatch sets one member, deletes one and adds an object.
func BenchmarkMergePatch(b *testing.B) {
	prepare := func(doc []byte) input {
		if doc[0] == '[' { // a merge would replace it whole
			doc = []byte(`{"items":` + string(doc) + "}")
		}
		patch := map[string]any{"added": map[string]any{"by": newValue, "at": 1}}
		changes := []any{newValue, nil}
		for key, member := range must(json.Parse(doc)).Members() {
			if len(changes) > 0 && len(member.Raw()) < len(doc)/10 {
				patch[key], changes = changes[0], changes[1:]
			}
		}
		return input{doc: doc, patch: must(json.Marshal(patch))}
	}
	compare(b, prepare, sameJSON, []way[[]byte]{
		{"brisk", func(in *input) []byte { return must(json.MergePatch(in.doc, in.patch)) }},
		{"json-patch", func(in *input) []byte { return must(jsonpatch.MergePatch(in.doc, in.patch)) }},
	})
}
