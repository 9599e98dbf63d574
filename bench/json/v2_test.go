//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"testing"

	"github.com/briskgo/brisk/bench/workload"
)

func BenchmarkV2Unmarshal(b *testing.B) { run(b, workload.UnmarshalV2, serially) }
func BenchmarkV2Marshal(b *testing.B)   { run(b, workload.MarshalV2, serially) }
