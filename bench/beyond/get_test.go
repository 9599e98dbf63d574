package beyond

import (
	"strconv"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	"github.com/tidwall/gjson"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

var lookUps = []struct{ workload, early, middle, late string }{
	{"orders", "/id", "/ship_to/city", "/placed_at"},
	{"k8s-pods", "/kind", "/spec/containers/0/image", "/status/phase"},
	{"github-issues", "/0/number", "/4/user/login", "/7/title"},
	{"any-twitter", "/statuses/0/id", "/statuses/50/user/screen_name", "/search_metadata/count"},
	{"any-citm", "/areaNames/205705993", "/performances/120/id", "/venueNames/PLEYEL_PLEYEL"},
	{"any-canada", "/type", "/features/0/geometry/coordinates/240/0", "/features/0/geometry/coordinates/479/0"},
}

// A getter prepares a path, and returns the function that finds the JSON there.
type getter struct {
	name    string
	prepare func(pointer string) func(doc []byte) (size int)
}

// Each returns a copy of the value. Only brisk checks what it skips.
var getters = []getter{
	{"brisk", func(pointer string) func([]byte) int {
		return func(doc []byte) int {
			value, _ := json.Get(doc, pointer)
			return len(value)
		}
	}},
	{"sonic", func(pointer string) func([]byte) int {
		var path []any
		for step := range strings.SplitSeq(pointer[1:], "/") {
			if index, err := strconv.Atoi(step); err == nil && index < 1000 { // larger ones are keys
				path = append(path, index)
			} else {
				path = append(path, step)
			}
		}
		return func(doc []byte) int {
			node, _ := sonic.Get(doc, path...)
			value, _ := node.Raw()
			return len(value)
		}
	}},
	{"gjson", func(pointer string) func([]byte) int {
		path := strings.ReplaceAll(pointer[1:], "/", ".")
		return func(doc []byte) int { return len(gjson.GetBytes(doc, path).Raw) }
	}},
}

func BenchmarkGet(b *testing.B) {
	for _, l := range lookUps {
		b.Run(l.workload, func(b *testing.B) {
			docs := load(b, l.workload)
			for _, key := range [][2]string{{"early", l.early}, {"middle", l.middle}, {"late", l.late}} {
				for _, g := range getters {
					b.Run(key[0]+"/"+g.name, func(b *testing.B) { timeGet(b, g, docs, key[1]) })
				}
			}
		})
	}
}

func timeGet(b *testing.B, g getter, docs [][]byte, pointer string) {
	get := g.prepare(pointer)
	for _, doc := range docs {
		if want, err := json.Get(doc, pointer); err != nil || get(doc) != len(want) {
			b.Fatalf("got %d bytes, want %s, %v", get(doc), want, err)
		}
	}
	for n := 0; b.Loop(); n++ {
		if n == len(docs) {
			n = 0
		}
		get(docs[n])
	}
}

func load(tb testing.TB, name string) [][]byte {
	data, err := workload.Named(name).Load()
	if err != nil {
		tb.Fatal(err)
	}
	return data.Docs
}
