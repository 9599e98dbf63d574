package measure

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
)

const barWidth = 16

func (s *session) print(w io.Writer) {
	fmt.Fprintf(w, "%s (%s) as %s\n", count(len(s.docs), "document"), size(totalBytes(s.docs)), s.title)
	if s.partial {
		fmt.Fprintln(w, "That is the start of the input. The rest was not read.")
	}
	fmt.Fprintf(w, "%s, one core\nbrisk's results equal %s's.\n", s.platform, s.api.standard)
	for _, dir := range directions {
		fmt.Fprintln(w)
		s.printTable(w, dir)
	}
	fmt.Fprintf(w, "\nRatios are to %s, with their %.0f%% confidence intervals.\n", s.api.standard, 100*confidence)
	for _, sub := range s.subjects {
		if sub.problem != "" {
			fmt.Fprintf(w, "%s was not timed. %s\n", sub.name, sub.problem)
		}
	}
	for _, note := range s.notes {
		fmt.Fprintln(w, note)
	}
}

func (s *session) printTable(w io.Writer, dir harness.Direction) {
	subjects, fastest := s.rows(dir), 0.0
	for _, sub := range subjects {
		fastest = max(fastest, speed(sub.rounds[dir]))
	}
	line := func(name, speed, bar, allocated, allocs, first, ratio string) {
		if s.Type != "" {
			allocs = fmt.Sprintf("%10s %11s", allocs, first)
		}
		text := fmt.Sprintf("%-*s %6s %-*s %9s %10s  %s", len(s.api.standard)+1, name, speed, barWidth, bar, allocated, allocs, ratio)
		fmt.Fprintln(w, strings.TrimRight(text, " "))
	}
	line(string(dir), "MB/s", "", "bytes/doc", "allocs/doc", "first call", "ratio")
	for i, sub := range subjects {
		var calls, allocs, allocated float64
		for _, r := range sub.rounds[dir] {
			calls, allocs, allocated = calls+float64(r.Calls), allocs+float64(r.Allocs), allocated+float64(r.Allocated)
		}
		versus := ""
		if i > 0 {
			versus = ratio(sub.rounds[dir], subjects[0].rounds[dir]).String()
		}
		mbs := speed(sub.rounds[dir])
		bar := strings.Repeat("█", max(1, int(math.Round(barWidth*mbs/fastest))))
		line(sub.name, number(mbs), bar, fmt.Sprintf("%.0f", allocated/calls), number(allocs/calls), duration(sub.firstCall[dir]), versus)
	}
}

func number(f float64) string {
	if f < 99.95 {
		return fmt.Sprintf("%.1f", f)
	}
	return fmt.Sprintf("%.0f", f)
}

func duration(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%d µs", d.Microseconds())
	}
	return number(d.Seconds()*1000) + " ms"
}

func size(n int) string {
	if n < 1000 {
		return count(n, "byte")
	}
	return benchunit.Scale(float64(n), benchunit.Decimal) + "B"
}

// oneWord fits a row's name into a benchmark's, which a space would end and a slash divide.
var oneWord = strings.NewReplacer(harness.Std, "std", " ", "-", "/", "-")

// writeBenchstat writes a line for each round, in which an operation is one document.
func (s *session) writeBenchstat() error {
	var out bytes.Buffer
	w := benchfmt.NewWriter(&out)
	config := []benchfmt.Config{
		{Key: "type", Value: []byte(s.title), File: true},
		{Key: "platform", Value: []byte(s.platform), File: true},
	}
	for _, dir := range directions {
		for _, sub := range s.rows(dir) {
			name := fmt.Sprintf("%s/lib=%s", dir, oneWord.Replace(sub.name))
			for _, r := range sub.rounds[dir] {
				calls := float64(r.Calls)
				err := w.Write(&benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: int(r.Calls), Values: []benchfmt.Value{
					{Value: math.Round(10*float64(r.Elapsed)/calls) / 10, Unit: "ns/op"},
					{Value: math.Round(100*megabytesPerSecond(r)) / 100, Unit: "MB/s"},
					{Value: math.Round(float64(r.Allocated) / calls), Unit: "B/op"},
					{Value: math.Round(10*float64(r.Allocs)/calls) / 10, Unit: "allocs/op"},
				}})
				if err != nil {
					return err
				}
			}
		}
	}
	return os.WriteFile(s.Benchstat, out.Bytes(), 0o666)
}
