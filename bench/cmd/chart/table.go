package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/briskgo/brisk/bench/workload"
)

// printRows prints a table for each run of rows that has the same libraries.
func printRows(out io.Writer, rows []row) {
	for _, table := range split(rows, row.columns) {
		fmt.Fprintf(out, "\n| %-28s |%s   Lead | Bytes vs std |\n", "MB/s", table[0].columns())
		fmt.Fprintf(out, "|%s|%s-------:|-------------:|\n", strings.Repeat("-", 30), strings.Repeat("----------:|", len(table[0].cells)))
		for _, r := range table {
			printRow(out, r)
		}
	}
}

func printRow(out io.Writer, r row) {
	fmt.Fprintf(out, "| %-28s |", r.operation+"/"+r.workload)
	for _, c := range r.cells {
		switch {
		case errors.Is(c.err, workload.ErrNotOffered):
			fmt.Fprintf(out, " %9s |", "-")
		case c.err != nil:
			fmt.Fprintf(out, " %9s |", "wrong")
		default:
			fmt.Fprintf(out, " %9.0f |", c.speed)
		}
	}
	fmt.Fprintf(out, " %5.2fx | %12s |\n", r.lead(), allocatedShare(r))
}

// allocatedShare gives brisk's allocated bytes as a share of encoding/json's.
func allocatedShare(r row) string {
	const noise = 16 // bytes a pass
	ours, std := r.brisk().allocated, r.std().allocated
	switch {
	case ours < noise:
		return "none"
	case std < noise:
		return fmt.Sprintf("%.0f B vs 0", ours)
	}
	return fmt.Sprintf("%.0f%%", 100*ours/std)
}

func printSummary(out io.Writer, rows []row) {
	fmt.Fprint(out, "| Geometric mean      |   Lead | Over std | Smallest lead |\n|---------------------|-------:|---------:|---|\n")
	for _, group := range split(rows, row.group) {
		worst := slices.MinFunc(group, func(a, b row) int { return cmp.Compare(a.lead(), b.lead()) })
		fmt.Fprintf(out, "| %-19s | %5.2fx | %7.2fx | %.2fx on %s, against %s |\n", group[0].group(),
			geometricMean(group, row.lead), geometricMean(group, row.overStd),
			worst.lead(), worst.workload, worst.fastestPeer().library.Name)
	}
}

func platform() string {
	return fmt.Sprintf("One core, %s/%s, %s.", runtime.GOOS, runtime.GOARCH, runtime.Version())
}
