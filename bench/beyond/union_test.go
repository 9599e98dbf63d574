package beyond

import (
	std "encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"

	"github.com/briskgo/brisk/json"
)

// A block is a piece of a chat message, which its member "type" tells apart.
type block interface{ isBlock() }

type textBlock struct {
	Text   string `json:"text"`
	Cached bool   `json:"cached"`
}

type imageBlock struct {
	URL    string   `json:"url"`
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Labels []string `json:"labels"`
}

func (*textBlock) isBlock()  {}
func (*imageBlock) isBlock() {}

// blocksDocument is a list of 200 blocks, each with its tag first or last.
func blocksDocument(tagFirst bool) []byte {
	rng := rand.New(rand.NewPCG(3, 4))
	blocks := make([]string, 200)
	for i := range blocks {
		tag, rest := `"type":"text"`, fmt.Sprintf(`"text":%q,"cached":%v`, strings.Repeat("some words ", 1+rng.IntN(12)), rng.IntN(2) == 0)
		if rng.IntN(3) == 0 {
			tag = `"type":"image"`
			rest = fmt.Sprintf(`"url":"https://images.example.com/%x.png","width":%d,"height":%d,"labels":["photo","day"]`,
				rng.Uint64(), rng.IntN(4000), rng.IntN(3000))
		}
		if tagFirst {
			blocks[i] = "{" + tag + "," + rest + "}"
		} else {
			blocks[i] = "{" + rest + "," + tag + "}"
		}
	}
	return []byte("[" + strings.Join(blocks, ",") + "]")
}

// inTwoPasses decodes blocks as programs do without unions: each once for its tag, and again for the rest.
func inTwoPasses(unmarshal func([]byte, any) error) func([]byte) ([]block, error) {
	return func(data []byte) ([]block, error) {
		var texts []std.RawMessage
		err := unmarshal(data, &texts)
		blocks := make([]block, len(texts))
		for i := 0; i < len(texts) && err == nil; i++ {
			var head struct {
				Type string `json:"type"`
			}
			if err = unmarshal(texts[i], &head); err != nil {
				break
			}
			if head.Type == "image" {
				blocks[i] = new(imageBlock)
			} else {
				blocks[i] = new(textBlock)
			}
			err = unmarshal(texts[i], blocks[i])
		}
		return blocks, err
	}
}

func BenchmarkUnion(b *testing.B) {
	codec := json.New(json.Union("type", map[string]block{"text": &textBlock{}, "image": &imageBlock{}}))
	ways := []struct {
		name   string
		decode func([]byte) ([]block, error)
	}{
		{"brisk", func(data []byte) (blocks []block, err error) {
			err = codec.Unmarshal(data, &blocks)
			return blocks, err
		}},
		{"std", inTwoPasses(std.Unmarshal)},
		{"sonic", inTwoPasses(sonic.ConfigStd.Unmarshal)},
		{"goccy", inTwoPasses(goccy.Unmarshal)},
	}
	for _, place := range []string{"tag-first", "tag-last"} {
		doc := blocksDocument(place == "tag-first")
		want, _ := inTwoPasses(std.Unmarshal)(doc)
		for _, way := range ways {
			b.Run(place+"/"+way.name, func(b *testing.B) {
				if got, err := way.decode(doc); err != nil || !reflect.DeepEqual(got, want) {
					b.Fatalf("the result differs from encoding/json's; error: %v", err)
				}
				b.SetBytes(int64(len(doc)))
				for b.Loop() {
					_, _ = way.decode(doc) // checked above
				}
			})
		}
	}
}

// BenchmarkUnionCost sets a union whose tag comes first beside its concrete type.
func BenchmarkUnionCost(b *testing.B) {
	type taggedImage struct {
		Type string `json:"type"`
		imageBlock
	}
	images := make([]taggedImage, 200)
	for i := range images {
		images[i] = taggedImage{"image", imageBlock{fmt.Sprintf("https://images.example.com/%x.png", i*7919), i, 2 * i, []string{"day"}}}
	}
	doc, err := std.Marshal(images)
	if err != nil {
		b.Fatal(err)
	}
	codec := json.New(json.Union("type", map[string]block{"text": &textBlock{}, "image": &imageBlock{}}))
	b.Run("images/union", func(b *testing.B) {
		timeAfterWarmUp(b, int64(len(doc)), func() error { return codec.Unmarshal(doc, new([]block)) })
	})
	b.Run("images/concrete", func(b *testing.B) {
		timeAfterWarmUp(b, int64(len(doc)), func() error { return codec.Unmarshal(doc, new([]*taggedImage)) })
	})
}
