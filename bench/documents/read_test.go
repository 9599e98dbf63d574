package documents

import (
	std "encoding/json"
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/bytedance/sonic/ast"
	"github.com/go-faster/jx"
	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"github.com/briskgo/brisk/json"
)

// Each library keeps its memory from call to call, and none copies a string that it need not.
var (
	arena      = json.NewArena()
	fastParser fastjson.Parser
	jxDecoder  jx.Decoder
)

func view(doc []byte) string { return unsafe.String(&doc[0], len(doc)) }

func parseInArena(doc []byte) json.Node {
	arena.Reset()
	return must(arena.Parse(doc))
}

func readPaths(root json.Node, paths []path) (size int) {
	for i := range paths {
		text, _ := root.Get(paths[i].pointer).Text()
		size += len(text)
	}
	return size
}

// readers add up the lengths of the strings at some paths.
var readers = []way[int]{
	{"brisk", func(in *input) int { return readPaths(parseInArena(in.doc), in.paths) }},
	{"brisk-no-arena", func(in *input) int { return readPaths(must(json.Parse(in.doc)), in.paths) }},
	{"fastjson", func(in *input) (size int) {
		root := must(fastParser.ParseBytes(in.doc))
		for i := range in.paths {
			size += len(root.GetStringBytes(in.paths[i].keys...))
		}
		return size
	}},
	{"gjson", func(in *input) (size int) {
		for i := range in.paths {
			size += len(gjson.Get(view(in.doc), in.paths[i].dotted).Str)
		}
		return size
	}},
	{"jx", func(in *input) int {
		jxDecoder.ResetBytes(in.doc)
		s := jxSearch{left: in.paths}
		_ = s.value(&jxDecoder, 0) // ends early with an error
		return s.size
	}},
	{"sonic", func(in *input) (size int) {
		for i := range in.paths {
			searcher := ast.NewSearcher(view(in.doc))
			searcher.ValidateJSON = false
			node := must(searcher.GetByPath(in.paths[i].steps...))
			size += len(must(node.String()))
		}
		return size
	}},
}

// A jxSearch reads paths, which are in the document's order, in one pass that stops after the last.
type jxSearch struct {
	left []path
	size int
}

func (s *jxSearch) value(d *jx.Decoder, depth int) error {
	here := s.left[0].keys[:depth]
	if depth == len(s.left[0].keys) {
		s.size += len(must(d.StrBytes()))
		s.left = s.left[1:]
		if len(s.left) == 0 {
			return errFound
		}
		return nil
	}
	within := true
	enter := func(match bool) error {
		if !match {
			return d.Skip()
		}
		err := s.value(d, depth+1)
		within = err == nil && len(s.left[0].keys) > depth && slices.Equal(s.left[0].keys[:depth], here)
		return err
	}
	if d.Next() == jx.Object {
		members := must(d.ObjIter())
		for members.Next() {
			if err := enter(within && string(members.Key()) == s.left[0].keys[depth]); err != nil {
				return err
			}
		}
		return nil
	}
	elements := must(d.ArrIter())
	for index := 0; elements.Next(); index++ {
		if err := enter(within && s.left[0].steps[depth] == index); err != nil {
			return err
		}
	}
	return nil
}

var errFound = errors.New("found")

func equal(a, b int) bool { return a == b }

func BenchmarkReadTwo(b *testing.B) { compare(b, withPaths(2), equal, readers) }
func BenchmarkReadSix(b *testing.B) { compare(b, withPaths(6), equal, readers) }

// A tally adds up the lengths of keys and strings, the numbers, and the trues.
type tally struct {
	size int
	sum  float64
}

func (t *tally) brisk(n json.Node) {
	switch n.Kind() {
	case json.KindObject:
		for key, member := range n.Members() {
			t.size += len(key)
			t.brisk(member)
		}
	case json.KindArray:
		for element := range n.Elements() {
			t.brisk(element)
		}
	case json.KindString:
		text, _ := n.Text()
		t.size += len(text)
	case json.KindNumber:
		f, _ := n.Float()
		t.sum += f
	case json.KindBool:
		v, _ := n.Bool()
		_ = t.OnBool(v)
	}
}

func (t *tally) fastjson(v *fastjson.Value) {
	switch v.Type() {
	case fastjson.TypeObject:
		v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			t.size += len(key)
			t.fastjson(member)
		})
	case fastjson.TypeArray:
		for _, element := range v.GetArray() {
			t.fastjson(element)
		}
	case fastjson.TypeString:
		t.size += len(v.GetStringBytes())
	case fastjson.TypeNumber:
		t.sum += v.GetFloat64()
	case fastjson.TypeTrue:
		t.sum++
	}
}

func (t *tally) gjson(key, v gjson.Result) bool {
	t.size += len(key.Str) + len(v.Str)
	t.sum += v.Num
	switch v.Type {
	case gjson.JSON:
		v.ForEach(t.gjson)
	case gjson.True:
		t.sum++
	}
	return true
}

func (t *tally) jx(d *jx.Decoder) error {
	switch d.Next() {
	case jx.Object:
		return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			t.size += len(key)
			return t.jx(d)
		})
	case jx.Array:
		return d.Arr(t.jx)
	case jx.String:
		t.size += len(must(d.StrBytes()))
	case jx.Number:
		t.sum += must(d.Float64())
	case jx.Bool:
		return t.OnBool(must(d.Bool()))
	default:
		return d.Null()
	}
	return nil
}

// These make a tally an ast.Visitor.

func (t *tally) OnNull() error                           { return nil }
func (t *tally) OnString(v string) error                 { t.size += len(v); return nil }
func (t *tally) OnObjectKey(key string) error            { t.size += len(key); return nil }
func (t *tally) OnInt64(v int64, _ std.Number) error     { t.sum += float64(v); return nil }
func (t *tally) OnFloat64(v float64, _ std.Number) error { t.sum += v; return nil }
func (t *tally) OnObjectBegin(int) error                 { return nil }
func (t *tally) OnObjectEnd() error                      { return nil }
func (t *tally) OnArrayBegin(int) error                  { return nil }
func (t *tally) OnArrayEnd() error                       { return nil }

func (t *tally) OnBool(v bool) error {
	if v {
		t.sum++
	}
	return nil
}

func visitor(name string, visit func(*tally, []byte)) way[tally] {
	t := new(tally)
	return way[tally]{name, func(in *input) tally {
		*t = tally{}
		visit(t, in.doc)
		return *t
	}}
}

var visitors = []way[tally]{
	visitor("brisk", func(t *tally, doc []byte) { t.brisk(parseInArena(doc)) }),
	visitor("brisk-no-arena", func(t *tally, doc []byte) { t.brisk(must(json.Parse(doc))) }),
	visitor("fastjson", func(t *tally, doc []byte) { t.fastjson(must(fastParser.ParseBytes(doc))) }),
	visitor("gjson", func(t *tally, doc []byte) { t.gjson(gjson.Result{}, gjson.Parse(view(doc))) }),
	visitor("jx", func(t *tally, doc []byte) {
		jxDecoder.ResetBytes(doc)
		_ = t.jx(&jxDecoder) // a failure shows in the tally
	}),
	visitor("sonic", func(t *tally, doc []byte) { _ = ast.Preorder(view(doc), t, nil) }),
}

func BenchmarkVisit(b *testing.B) {
	// fastjson does not round all numbers correctly.
	nearlyEqual := func(a, b tally) bool { return a.size == b.size && math.Abs(a.sum-b.sum) <= 1e-9*math.Abs(b.sum) }
	compare(b, withPaths(0), nearlyEqual, visitors)
}
