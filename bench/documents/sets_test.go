package documents

import (
	"bytes"
	std "encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

// A set is a group of different documents of one shape and size. Orders and issues are
// generated. The others are made of public documents that ship with the Go toolchain.
type set struct {
	name string
	load func() [][]byte
}

var sets = []set{
	{"records-500B", sync.OnceValue(func() (docs [][]byte) {
		for _, record := range parts("any-fhir", "/entry") {
			for _, inner := range []string{"/resource", "/resource/item/0", "/resource/contained/0"} {
				if doc, err := json.Get(record, inner); err == nil && len(doc) > 350 && len(doc) < 750 {
					docs = append(docs, doc)
				}
			}
		}
		return docs
	})},
	{"tweets-20KB", sync.OnceValue(func() (docs [][]byte) {
		tweets := parts("any-twitter", "/statuses")
		for ; len(tweets) >= 4; tweets = tweets[4:] {
			docs = append(docs, []byte(`{"statuses":[`+string(bytes.Join(tweets[:4], []byte(",")))+"]}"))
		}
		return docs
	})},
	{"records-2MB", whole("any-fhir")},
	{"orders-600B", whole("orders")},
	{"issues-17KB", whole("github-issues")},
	{"catalogue-2MB", whole("any-citm")},
	{"non-latin", whole("non-latin")},
	{"unicode", whole("any-unicode")},
	{"escaped", whole("any-escaped")},
}

func whole(name string) func() [][]byte {
	return sync.OnceValue(func() [][]byte { return must(workload.Named(name).Load()).Docs })
}

// parts returns the elements of an array in a workload's document, without white space.
func parts(name, pointer string) (docs [][]byte) {
	for element := range must(json.Parse(whole(name)()[0])).Get(pointer).Elements() {
		var doc bytes.Buffer
		if err := std.Compact(&doc, element.Raw()); err != nil {
			panic(err)
		}
		docs = append(docs, doc.Bytes())
	}
	return docs
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A path leads to a string that is an object's member, in each library's spelling.
type path struct {
	pointer string
	dotted  string
	keys    []string
	steps   []any // strings and ints
}

func (p path) with(step any, key string) path {
	return path{
		pointer: p.pointer + "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key),
		dotted:  strings.TrimPrefix(p.dotted+"."+gjson.Escape(key), "."),
		keys:    append(p.keys[:len(p.keys):len(p.keys)], key),
		steps:   append(p.steps[:len(p.steps):len(p.steps)], step),
	}
}

func appendPaths(paths []path, n json.Node, to path) []path {
	for key, member := range n.Members() {
		if member.Kind() == json.KindString {
			paths = append(paths, to.with(key, key))
		} else {
			paths = appendPaths(paths, member, to.with(key, key))
		}
	}
	index := 0
	for element := range n.Elements() {
		paths = appendPaths(paths, element, to.with(index, strconv.Itoa(index)))
		index++
	}
	return paths
}

// spread returns count paths that lie evenly spaced among a document's strings, so that one is in its middle.
func spread(doc []byte, count int) []path {
	all := appendPaths(nil, must(json.Parse(doc)), path{})
	paths := make([]path, count)
	for i := range paths {
		paths[i] = all[len(all)*(2*i+1)/(2*count)]
	}
	return paths
}

// An input is a document with what a job needs for it.
type input struct {
	doc   []byte
	paths []path
	patch []byte
}

// A way is one library's way to do a job.
type way[Result any] struct {
	name string
	run  func(*input) Result
}

// compare times each way on each set, after checking that all give the first one's results.
func compare[Result any](b *testing.B, prepare func(doc []byte) input, same func(a, b Result) bool, ways []way[Result]) {
	for _, s := range sets {
		b.Run(s.name, func(b *testing.B) {
			var inputs []input
			size := 0
			for _, doc := range s.load() {
				inputs = append(inputs, prepare(doc))
				size += len(doc)
			}
			for _, w := range ways {
				b.Run(w.name, func(b *testing.B) {
					for i := range inputs {
						if !same(w.run(&inputs[i]), ways[0].run(&inputs[i])) {
							b.Fatalf("another result for %.100s", inputs[i].doc)
						}
					}
					b.SetBytes(int64(size / len(inputs)))
					b.ReportAllocs()
					for n := 0; b.Loop(); n++ {
						if n == len(inputs) {
							n = 0
						}
						w.run(&inputs[n])
					}
				})
			}
		})
	}
}

func withPaths(count int) func([]byte) input {
	return func(doc []byte) input { return input{doc: doc, paths: spread(doc, count)} }
}
