package beyond

import (
	"testing"
	"unsafe"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/json"
)

// BenchmarkZeroCopy times the option beside the peers' fastest settings.
func BenchmarkZeroCopy(b *testing.B) {
	for _, name := range []string{"orders", "github-issues", "k8s-pods", "non-latin", "any-twitter"} {
		b.Run(name, func(b *testing.B) {
			data, err := workload.Named(name).Load()
			if err != nil {
				b.Fatal(err)
			}
			zeroCopy := json.New(json.ZeroCopy())
			b.Run("brisk", timeUnmarshal(data, json.Unmarshal))
			b.Run("ZeroCopy", timeUnmarshal(data, zeroCopy.Unmarshal))
			b.Run("sonic", timeUnmarshal(data, func(doc []byte, v any) error {
				return sonic.ConfigFastest.UnmarshalFromString(unsafe.String(&doc[0], len(doc)), v)
			}))
			b.Run("goccy", timeUnmarshal(data, func(doc []byte, v any) error {
				return goccy.UnmarshalWithOption(doc, v, goccy.DecodeNoCopyString(), goccy.DecodeFieldPriorityFirstWin())
			}))
		})
	}
}

func timeUnmarshal(data *workload.Data, unmarshal func([]byte, any) error) func(*testing.B) {
	return func(b *testing.B) {
		var size int64
		for _, doc := range data.Docs {
			size += int64(len(doc))
		}
		b.SetBytes(size)
		for b.Loop() {
			for _, doc := range data.Docs {
				if err := unmarshal(doc, data.New()); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
}
