package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A part is a set of figures that is taken together.
type part struct {
	name, about string
	take        func(s session, name string) (blocks, error)
}

// goCommand runs go with some more variables in its environment, and returns its output.
func goCommand(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), env...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, &complaints)
	}
	return string(out), nil
}

// A chart is a run of the chart command. Its means become the block NAME, and its rows NAME-rows.
type chart struct {
	rows  string // a pattern of OPERATION/WORKLOAD
	image string // the name of the file to draw, beside the page
	env   []string
	tags  string
}

func (c chart) take(s session, name string) (blocks, error) {
	args := []string{"run", "-tags=" + c.tags, "./cmd/chart", "-run", c.rows, "-time", s.scaled(200 * time.Millisecond)}
	if c.image != "" && s.page != "" {
		args = append(args, "-svg", filepath.Join(filepath.Dir(s.page), c.image))
	}
	out, err := goCommand(c.env, args...)
	if err != nil {
		return nil, err
	}
	means, rows, _ := strings.Cut(out, "\n\n")
	return blocks{name: means, name + "-rows": rows}, nil
}

// A benchmark is a run of go test -bench.
type benchmark struct {
	pkg     string
	pattern string // for -bench, after "^Benchmark"
	// units names the metrics to show, with spaces between. Each gets a table with a
	// column for each last element of the names. Without any, one table has all metrics.
	units string
	count string   // of iterations, such as 3x, for those too slow to be given a time
	flags []string // more for go test
	env   []string
}

// benchmarks is a part with the tables of each run, in one block.
func benchmarks(runs ...benchmark) func(session, string) (blocks, error) {
	return func(s session, name string) (blocks, error) {
		var tables []string
		for _, b := range runs {
			args := []string{"test", b.pkg, "-run=^$", "-timeout=0", "-bench=^Benchmark" + b.pattern}
			if b.count != "" {
				args = append(args, "-benchtime="+b.count)
			} else {
				args = append(args, "-count=3", "-benchtime="+s.scaled(100*time.Millisecond))
			}
			out, err := goCommand(b.env, append(args, b.flags...)...)
			if err != nil {
				return nil, err
			}
			results := medians(parseResults(out))
			if len(results) == 0 {
				return nil, fmt.Errorf("no benchmark of %s ran for %s:\n%s", b.pkg, b.pattern, out)
			}
			for unit := range strings.SplitSeq(b.units, " ") {
				tables = append(tables, tabulate(results, unit)...)
			}
		}
		return blocks{name: strings.Join(tables, "\n")}, nil
	}
}

// peers lists the modules whose versions the page gives.
var peers = []string{
	"github.com/bytedance/sonic", "github.com/goccy/go-json", "github.com/json-iterator/go", "github.com/segmentio/encoding",
	"github.com/mailru/easyjson", "github.com/tidwall/gjson", "github.com/phuslu/log", "github.com/rs/zerolog", "go.uber.org/zap",
	"github.com/valyala/fastjson", "github.com/tidwall/sjson", "github.com/go-faster/jx", "github.com/evanphx/json-patch/v5",
}

func takeVersions(_ session, name string) (blocks, error) {
	out, err := goCommand(nil, append([]string{"list", "-m", "-f", "`{{.Path}}` {{.Version}}"}, peers...)...)
	if err != nil {
		return nil, err
	}
	list := strings.ReplaceAll(strings.TrimSpace(out), "\n", ", ")
	return blocks{name: fmt.Sprintf("Taken with %s on %s/%s, beside %s.", runtime.Version(), runtime.GOOS, runtime.GOARCH, list)}, nil
}

// takeSize builds the program in testdata/size with each library.
func takeSize(_ session, name string) (blocks, error) {
	dir, err := os.MkdirTemp("", "figures")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	table := "| Binary, KB | encoding/json | and brisk | Added |\n|---|--:|--:|--:|\n"
	for _, ldflags := range []string{"", "-s -w"} {
		var sizes [2]int64
		for i, tags := range []string{"", "brisk"} {
			program := filepath.Join(dir, "program")
			if _, err := goCommand(nil, "build", "-o", program, "-tags="+tags, "-ldflags="+ldflags, "./cmd/figures/testdata/size"); err != nil {
				return nil, err
			}
			info, err := os.Stat(program)
			if err != nil {
				return nil, err
			}
			sizes[i] = info.Size() / 1000
		}
		table += fmt.Sprintf("| `-ldflags='%s'` | %d | %d | %d |\n", ldflags, sizes[0], sizes[1], sizes[1]-sizes[0])
	}
	return blocks{name: table}, nil
}
