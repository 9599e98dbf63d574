// Chart times packages json and json/v2 beside their peers, prints Markdown
// tables of the means and of the rows, and can draw them. From the bench folder:
//
//	go run ./cmd/chart -svg ../docs/performance.svg
//	go run ./cmd/chart -run '^marshal/(times|nulls)' -time 1s
//
// Every result is checked against the standard library's first. The libraries then take
// turns in short rounds on one processor, so that each pays for the garbage
// collection it causes. A row's lead is brisk's speed over the fastest peer's.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"time"

	"github.com/briskgo/brisk/bench/workload"
)

func main() {
	pattern := flag.String("run", "", "time only the rows whose OPERATION/WORKLOAD matches this `regexp`")
	budget := flag.Duration("time", 90*time.Millisecond, "time to spend on each library in each row")
	svg := flag.String("svg", "", "draw the chart into this `file`")
	flag.Parse()
	if err := run(os.Stdout, *pattern, *budget, *svg); err != nil {
		fmt.Fprintln(os.Stderr, "chart:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, pattern string, budget time.Duration, svg string) error {
	selected, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("-run: %w", err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer runtime.KeepAlive(make([]byte, liveHeap))

	var rows []row
	for _, op := range workload.Operations {
		for _, w := range op.Workloads {
			if !selected.MatchString(op.Name + "/" + w.Name) {
				continue
			}
			r, err := measure(op, w, budget)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", op.Name, w.Name, err)
			}
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		return errors.New("no row matches -run")
	}
	printSummary(out, rows)
	printRows(out, rows)
	if svg == "" {
		return nil
	}
	return os.WriteFile(svg, draw(rows), 0o644)
}
