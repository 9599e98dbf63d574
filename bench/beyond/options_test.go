package beyond

import (
	"cmp"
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

// BenchmarkChecks times the options that make a pass of their own.
func BenchmarkChecks(b *testing.B) {
	for _, name := range []string{"orders", "github-issues", "non-latin"} {
		b.Run(name, func(b *testing.B) {
			data, err := workload.Named(name).Load()
			if err != nil {
				b.Fatal(err)
			}
			b.Run("none", timeUnmarshal(data, json.Unmarshal))
			b.Run("DisallowDuplicateKeys", timeUnmarshal(data, json.New(json.DisallowDuplicateKeys()).Unmarshal))
			b.Run("DisallowInvalidUTF8", timeUnmarshal(data, json.New(json.DisallowInvalidUTF8()).Unmarshal))
		})
	}
}

func timeUnmarshal(data *workload.Data, unmarshal func([]byte, any) error) func(*testing.B) {
	return func(b *testing.B) {
		var size int64
		for _, doc := range data.Docs {
			size += int64(len(doc))
		}
		timeAfterWarmUp(b, size, func() (err error) {
			for i := 0; i < len(data.Docs) && err == nil; i++ {
				err = unmarshal(data.Docs[i], data.New())
			}
			return err
		})
	}
}

// timeAfterWarmUp leaves out the first run, in which libraries compile their types.
func timeAfterWarmUp(b *testing.B, size int64, run func() error) {
	b.SetBytes(size)
	err := run()
	for b.Loop() {
		err = cmp.Or(err, run())
	}
	if err != nil {
		b.Fatal(err)
	}
}
