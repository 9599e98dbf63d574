package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A result is one line of the output of go test -bench.
type result struct {
	benchmark string   // the function, without "Benchmark"
	path      []string // the names of the sub-benchmarks below it
	units     []string
	values    map[string]float64
}

func parseResults(output string) (results []result) {
	procsSuffix := fmt.Sprint("-", runtime.GOMAXPROCS(0)) // which go test adds, unless it is 1
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(fields[0], "Benchmark") {
			continue
		}
		name := strings.TrimPrefix(fields[0], "Benchmark")
		name = strings.TrimSuffix(name, procsSuffix)
		path := strings.Split(name, "/")
		r := result{benchmark: path[0], path: path[1:], values: map[string]float64{}}
		for i := 2; i+1 < len(fields); i += 2 { // after the count of iterations
			value, err := strconv.ParseFloat(fields[i], 64)
			if err == nil {
				r.units = append(r.units, fields[i+1])
				r.values[fields[i+1]] = value
			}
		}
		results = append(results, r)
	}
	return results
}

// medians makes one result of each run of results with the same name.
func medians(results []result) (merged []result) {
	for len(results) > 0 {
		first, n := results[0], 1
		for n < len(results) && results[n].benchmark == first.benchmark && slices.Equal(results[n].path, first.path) {
			n++
		}
		for _, unit := range first.units {
			var values []float64
			for _, r := range results[:n] {
				values = append(values, r.values[unit])
			}
			slices.Sort(values)
			first.values[unit] = values[n/2]
		}
		merged, results = append(merged, first), results[n:]
	}
	return merged
}

// A table has its rows and columns in the order in which they were first set.
type table struct {
	title         string
	rows, columns []string
	cells         map[[2]string]string
}

func (t *table) set(row, column, text string) {
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	t.cells[[2]string{row, column}] = text
}

func (t *table) String() string {
	text := fmt.Sprintf("| %s | %s |\n|---|%s\n", t.title, strings.Join(t.columns, " | "), strings.Repeat("--:|", len(t.columns)))
	for _, row := range t.rows {
		text += "| " + row + " |"
		for _, column := range t.columns {
			text += " " + t.cells[[2]string{row, column}] + " |"
		}
		text += "\n"
	}
	return text
}

// tabulate makes a Markdown table for each benchmark function. Given a unit, it
// shows only that metric, with a column for each last element of the names.
// Otherwise, or where the benchmark has no such metric, each metric has a column.
func tabulate(results []result, unit string) (tables []string) {
	for len(results) > 0 {
		first := results[0]
		_, pivots := first.values[unit]
		pivots = pivots && len(first.path) > 0
		t := table{title: "`" + first.benchmark + "`", cells: map[[2]string]string{}}
		if pivots {
			t.title += ", " + heading(unit)
		}
		for ; len(results) > 0 && results[0].benchmark == first.benchmark; results = results[1:] {
			r := results[0]
			if pivots {
				last := len(r.path) - 1
				column := r.path[last][strings.IndexByte(r.path[last], '=')+1:] // "brisk" for "lib=brisk"
				t.set(strings.Join(r.path[:last], ", "), column, format(r.values[unit], unit))
				continue
			}
			for _, u := range r.units {
				t.set(strings.Join(r.path, ", "), heading(u), format(r.values[u], u))
			}
		}
		tables = append(tables, t.String())
	}
	return tables
}

func heading(unit string) string {
	switch unit {
	case "ns/op":
		return "time"
	case "cpu-ns/op":
		return "CPU time"
	}
	return strings.TrimSuffix(unit, "-ns")
}

// format gives three digits, or all that stand before the point.
func format(value float64, unit string) string {
	suffix := ""
	if strings.HasSuffix(unit, "ns/op") || strings.HasSuffix(unit, "-ns") {
		suffix = " ns"
		for _, larger := range []string{" µs", " ms", " s"} {
			if value >= 1000 {
				value, suffix = value/1000, larger
			}
		}
	}
	if value >= 100 || value == math.Trunc(value) {
		return fmt.Sprintf("%.0f%s", value, suffix)
	}
	return fmt.Sprintf("%.3g%s", value, suffix)
}
