package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
)

const (
	// profileTimes multiplies --time. At the default that gives 200 samples.
	profileTimes = 4
	topFunctions = 6
)

// A stack is a sample's function names, from the leaf outwards, and its share
// of the whole profile.
type stack struct {
	functions []string
	share     float64
}

// profile runs brisk alone in new processes, saves the profiles and reports on them.
func (s *session) profile(ctx context.Context) error {
	if err := os.MkdirAll(s.ProfileDir, 0o777); err != nil {
		return err
	}
	dir, err := filepath.Abs(s.ProfileDir) // the user's code may change its working folder
	if err != nil {
		return err
	}
	sub := s.subjects[1]
	var report bytes.Buffer
	cpu := map[harness.Direction][]stack{}
	s.progress.stage("profiling", len(directions))
	for _, d := range directions {
		base := filepath.Join(dir, strings.ToLower(string(d)))
		req := harness.Request{
			Action: harness.Profile, Library: sub.library, Direction: d, Length: profileTimes * s.Time,
			CPUFile: base + "-cpu.pprof", AllocFile: base + "-alloc.pprof",
		}
		if _, err := doOnce(ctx, sub.program, s.docs, req); err != nil {
			return fmt.Errorf("profiling: %w", err)
		}
		if cpu[d], err = readStacks(req.CPUFile, "cpu", ""); err != nil {
			return err
		}
		allocs, err := readStacks(req.AllocFile, "alloc_space", harness.PassFunction)
		if err != nil {
			return err
		}
		printTop(&report, string(d)+": where brisk's time goes", cpu[d], spender)
		printTop(&report, string(d)+": who allocates its bytes", allocs, allocator)
		s.progress.step()
	}
	reply, err := sub.worker.do(harness.Request{Action: harness.Inspect, Library: sub.library})
	if err != nil {
		return err
	}
	moduleOf := func(pkg string) string { return s.builder.moduleOf(ctx, pkg) }
	advice := append(adviseOnStandardCalls(cpu, moduleOf, s.builder.pkg.Module.Path), advise(s.title, reply.Shape, cpu)...)
	s.progress.clear()
	printAdvice(&report, s.title, advice)
	fmt.Fprintf(&report, "\nThe profiles are saved. To explore one: go tool pprof -http=: %s\n", filepath.Join(s.ProfileDir, "decode-cpu.pprof"))
	_, err = report.WriteTo(s.Stdout)
	return err
}

// readStacks reads one kind of value from a profile. If under is set, it first
// drops from the file the samples taken outside that function.
func readStacks(file, kind, under string) ([]stack, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	index, err := p.SampleIndexByName(kind)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		return !slices.ContainsFunc(functionsOf(s), func(name string) bool { return strings.HasSuffix(name, under) })
	})
	var total int64
	for _, s := range p.Sample {
		total += s.Value[index]
	}
	stacks := make([]stack, len(p.Sample))
	for i, s := range p.Sample {
		stacks[i] = stack{functionsOf(s), float64(s.Value[index]) / float64(max(total, 1))}
	}
	if under == "" {
		return stacks, nil
	}
	var out bytes.Buffer
	if err := p.Compact().Write(&out); err != nil {
		return nil, err
	}
	return stacks, os.WriteFile(file, out.Bytes(), 0o666)
}

func functionsOf(s *profile.Sample) (names []string) {
	for _, location := range s.Location {
		for _, line := range location.Line {
			names = append(names, line.Function.Name)
		}
	}
	return names
}

var collector = regexp.MustCompile(`^runtime\.(gcBgMarkWorker|gcAssistAlloc|bgsweep|wbBufFlush)`)

// spender is the function that was running, with the many of the runtime's that
// manage memory taken together.
func spender(s stack) string {
	switch {
	case slices.ContainsFunc(s.functions, collector.MatchString):
		return "(collecting garbage)"
	case slices.ContainsFunc(s.functions, func(name string) bool { return strings.HasPrefix(name, "runtime.mallocgc") }):
		return "(allocating)"
	case s.functions[0] == "runtime.asyncPreempt" && len(s.functions) > 1:
		return s.functions[1]
	}
	return s.functions[0]
}

// allocator is the innermost function that is not merely allocating for another.
func allocator(s stack) string {
	for _, name := range s.functions {
		if pkg, _, _ := strings.Cut(name, "."); pkg != "runtime" && pkg != "reflect" && !strings.HasPrefix(pkg, "internal/") {
			if strings.HasPrefix(name, harnessModule) || strings.Contains(name, ".TestMain.") {
				return "(the target itself)"
			}
			return name
		}
	}
	return s.functions[0]
}

func printTop(w io.Writer, title string, stacks []stack, blame func(stack) string) {
	shares := map[string]float64{}
	for _, s := range stacks {
		shares[shortName(blame(s))] += s.share
	}
	fmt.Fprintf(w, "\n%s\n", title)
	if len(shares) == 0 {
		fmt.Fprintln(w, "  (no samples)")
	}
	for _, name := range largestFirst(shares)[:min(len(shares), topFunctions)] {
		if shares[name] >= 0.01 {
			fmt.Fprintf(w, "  %3.0f%%  %s\n", 100*shares[name], name)
		}
	}
}

func largestFirst(shares map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
}

// shortName drops a function's type arguments and, outside the standard library,
// all of its import path but the last element.
func shortName(function string) string {
	if open, end := strings.Index(function, "["), strings.LastIndex(function, "]"); open >= 0 && end > open {
		function = function[:open] + function[end+1:]
	}
	if first, _, found := strings.Cut(function, "/"); !found || !strings.Contains(first, ".") {
		return function
	}
	short := function[strings.LastIndex(function, "/")+1:]
	if strings.HasPrefix(function, briskModule+"/internal/") || strings.HasPrefix(function, briskModule+"/json") {
		return "brisk/" + short
	}
	return short
}
