package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestBenchCommandLine(t *testing.T) {
	for _, c := range []struct{ args, stdin, want string }{
		{"--time 5ms -", `{"a": [1, "b"]}`, "1 document (15 bytes) as any"},
		{"-", "{\n  \"a\": oops}", "standard input:2:8: not JSON"},
		{"missing.json", "", "missing.json"},
		{"--peers -", "", "--peers needs --type"},
		{"--type Order", "", "--type needs at least one file"},
		{"--time 0s", "", "--time must be positive"},
	} {
		var out strings.Builder
		cmd := newBenchCommand()
		cmd.SilenceUsage = true
		cmd.SetArgs(strings.Fields(c.args))
		cmd.SetIn(strings.NewReader(c.stdin))
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		err := cmd.Execute()
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, c.want) {
			t.Errorf("bench %s: got %q, want %q", c.args, got, c.want)
		}
	}
}

func TestBenchCompare(t *testing.T) {
	p := newShop(t, `-- orders/noisy_test.go --
package orders

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"
)

var fail = flag.Bool("fail", false, "")

// The figure is made up, to show which side is which.
func BenchmarkNoisy(b *testing.B) {
	fmt.Println("noise")
	if _, err := os.Stat("orders.go"); err != nil || *fail {
		b.Fatal("as asked")
	}
	took := map[string]time.Duration{"encoding/json": 6 * time.Millisecond, "github.com/briskgo/brisk/json": 2 * time.Millisecond}
	b.ReportMetric(float64(took[Engine()]), "ns/op")
}
`)
	p.run("brisk", "bench", "--compare", "-benchtime=10x", "-count", "3", "-cpu=1", "./...").has(
		`^example.com/shop/orders\nbrisk: switched 3 packages in 2 modules$`,
		`^Noisy +6.000ms +2.000ms +\d+ → \d+ +3.00x \(3.00-3.00\)$`, `^Total/small +[\d.]+.s`, `over 3 rounds`)
	p.exits(1, "brisk", "bench", "--compare", "./orders", "-bench=Noisy", "-args", "-fail").has(`failed when built by go`, `as asked`)
	p.exits(1, "brisk", "bench", "--compare").has(`no benchmark matches`)
	p.exits(1, "brisk", "bench", "--compare", "-count=1").has(`at least 2`)
}
