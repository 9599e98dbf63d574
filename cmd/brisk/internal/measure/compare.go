package measure

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/briskgo/brisk/cmd/brisk/internal/gobuild"
	"github.com/briskgo/brisk/json"
)

// compareDefaults come before the user's flags. Many short rounds cancel more of a
// machine's noise than a few long ones.
var compareDefaults = gobuild.Flags{
	{Name: "run", Value: "^$"},
	{Name: "bench", Value: "."},
	{Name: "benchtime", Value: "200ms"},
	{Name: "benchmem", Value: "true"},
	{Name: "count", Value: "8"},
}

// A comparison is one run of "brisk bench --compare".
type comparison struct {
	line     gobuild.Line
	rounds   int
	dir      string // for the test binaries
	progress *progress
	stderr   io.Writer
}

// A side is a package's test binary, built in one of the two ways.
type side struct {
	name, program string
	results       map[string][]result // by benchmark, one for each round
	order         []string            // of the benchmarks
}

// A result is a benchmark's figures for one operation.
type result struct{ seconds, allocs float64 }

// A testedPackage is part of what "go list" prints.
type testedPackage struct {
	ImportPath, Dir           string
	TestGoFiles, XTestGoFiles []string
}

// Compare runs the benchmarks that a line of go test names, built by go and with the
// engine, and prints a table for each package.
func Compare(ctx context.Context, line *gobuild.Line, stdout, stderr io.Writer) (err error) {
	c := &comparison{line: *line, progress: newProgress(stderr), stderr: stderr}
	defer c.progress.clear()
	c.line.Flags = slices.Concat(compareDefaults, line.Flags)
	c.rounds, err = strconv.Atoi(c.line.Flags.Get("count"))
	if err != nil || c.rounds < 2 {
		return errors.New("-count is the number of rounds, and must be at least 2")
	}
	if other := line.Flags.Only("c", "o", "n", "json", "exec", "fuzz", "list"); len(other) > 0 {
		return fmt.Errorf("--compare cannot be used with -%s", other[0].Name)
	}

	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	c.dir, err = os.MkdirTemp("", "brisk-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(c.dir)
	err = c.run(ctx, stdout)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

func (c *comparison) run(ctx context.Context, stdout io.Writer) error {
	packages, err := c.packagesWithBenchmarks(ctx)
	if err != nil {
		return err
	}
	tables := 0
	for _, pkg := range packages {
		plain, fast, report, err := c.buildBoth(ctx, pkg)
		if err != nil {
			return err
		}
		if err := c.timeBoth(ctx, pkg, plain, fast); err != nil {
			return err
		}
		c.progress.clear()
		if len(plain.order) > 0 {
			fmt.Fprintf(stdout, "%s\n%s\n", pkg.ImportPath, report)
			printComparison(stdout, plain, fast)
			tables++
		}
	}
	if tables == 0 {
		return fmt.Errorf("no benchmark matches -bench %s in %s", c.line.Flags.Get("bench"), cmp.Or(strings.Join(c.line.Packages, " "), "this package"))
	}
	fmt.Fprintf(stdout, "Ratios are of speed, over %d rounds, with their %.0f%% confidence intervals.\n", c.rounds, 100*confidence)
	return nil
}

// packagesWithBenchmarks spares building the others twice.
func (c *comparison) packagesWithBenchmarks(ctx context.Context) (packages []testedPackage, err error) {
	list := gobuild.Line{Verb: "list", Dir: c.line.Dir, Packages: c.line.Packages}
	list.Flags = append(c.line.Flags.Only("tags", "race", "mod", "modfile"), gobuild.Flag{Name: "json", Value: "ImportPath,Dir,TestGoFiles,XTestGoFiles"})
	out, err := c.output(ctx, list.Command())
	if err != nil {
		return nil, err
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var pkg testedPackage
		if err := dec.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		if slices.ContainsFunc(slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles), func(name string) bool {
			source, _ := os.ReadFile(filepath.Join(pkg.Dir, name)) // go list has just read it
			return bytes.Contains(source, []byte("func Benchmark"))
		}) {
			packages = append(packages, pkg)
		}
	}
	return packages, nil
}

// output runs a go command, which says itself why it fails.
func (c *comparison) output(ctx context.Context, goCommand *exec.Cmd) ([]byte, error) {
	cmd := exec.CommandContext(ctx, goCommand.Path, goCommand.Args[1:]...)
	cmd.Env, cmd.Stderr = goCommand.Env, c.stderr
	return cmd.Output()
}

// buildBoth also returns what "brisk test" has to say about the build.
func (c *comparison) buildBoth(ctx context.Context, pkg testedPackage) (plain, fast *side, report string, err error) {
	c.progress.stage("building "+pkg.ImportPath, 2)
	newSide := func(name string) (*side, *gobuild.Line) {
		s := &side{name: name, program: filepath.Join(c.dir, name+".exe"), results: map[string][]result{}}
		line := c.line
		line.Flags = append(line.Flags.Without(gobuild.TestFlags...), gobuild.Flag{Name: "c", Value: "true"}, gobuild.Flag{Name: "o", Value: s.program})
		line.Tail = nil
		if pkg.ImportPath != "command-line-arguments" { // which stands for a list of files
			line.Packages = []string{pkg.ImportPath}
		}
		return s, &line
	}

	plain, line := newSide("go")
	if _, err := c.output(ctx, line.Command()); err != nil {
		return nil, nil, "", err
	}
	c.progress.step()

	fast, line = newSide("brisk")
	var said strings.Builder
	cmd, err := gobuild.Prepare(ctx, line, &said)
	if err != nil {
		fmt.Fprint(c.stderr, said.String())
		return nil, nil, "", err
	}
	_, err = c.output(ctx, cmd)
	return plain, fast, said.String(), err
}

// timeBoth lets the sides take turns at going first, so that a drift in the machine's
// speed falls on both alike.
func (c *comparison) timeBoth(ctx context.Context, pkg testedPackage, plain, fast *side) error {
	var args []string
	for _, f := range c.line.Flags.Only(gobuild.TestFlags...).Without("count") {
		args = append(args, "-test."+f.Name+"="+f.Value)
	}
	args = append(args, slices.DeleteFunc(slices.Clone(c.line.Tail), func(arg string) bool { return arg == "-args" || arg == "--args" })...)

	c.progress.stage("timing "+pkg.ImportPath, c.rounds)
	sides := []*side{plain, fast}
	for range c.rounds {
		for _, s := range sides {
			cmd := exec.CommandContext(ctx, s.program, args...)
			cmd.Dir = pkg.Dir
			var stderr tail
			cmd.Stderr = &stderr
			out, err := cmd.Output()
			if err != nil {
				return fmt.Errorf("%s failed when built by %s: %w\n%s%s", pkg.ImportPath, s.name, err, out, stderr)
			}
			s.record(out)
		}
		if len(plain.order) == 0 {
			break
		}
		slices.Reverse(sides)
		c.progress.step()
	}
	return nil
}

// record takes the results from a test binary's output.
func (s *side) record(output []byte) {
	for r := benchfmt.NewReader(bytes.NewReader(joinBrokenLines(output)), s.name); r.Scan(); {
		line, ok := r.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		seconds, _ := line.Value("sec/op")
		allocs, _ := line.Value("allocs/op")
		if seconds <= 0 { // a benchmark can suppress its time
			continue
		}
		name := line.Name.String()
		if s.results[name] == nil {
			s.order = append(s.order, name)
		}
		s.results[name] = append(s.results[name], result{seconds, allocs})
	}
}

var (
	benchmarkName = regexp.MustCompile(`^Benchmark\S*`)
	benchmarkTail = regexp.MustCompile(` *\d+\t *[\d.]+ ns/op.*\n`)
)

// joinBrokenLines keeps only the lines of results. Package testing prints a benchmark's name
// before running it, so what the benchmark itself prints parts the name from the figures.
func joinBrokenLines(output []byte) (joined []byte) {
	var name []byte
	for line := range bytes.Lines(output) {
		if match := benchmarkName.Find(line); match != nil {
			name = match
		}
		if figures := benchmarkTail.Find(line); figures != nil && name != nil {
			joined = fmt.Appendf(joined, "%s %s", name, figures)
		}
	}
	return joined
}

func printComparison(w io.Writer, plain, fast *side) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Benchmark\tgo\tbrisk\tallocs/op\tratio")
	for _, name := range plain.order {
		before, after := plain.results[name], fast.results[name]
		if len(before) != len(after) || len(before) < 2 {
			fmt.Fprintf(table, "%s\t\t\t\tdid not run in every round\n", name)
			continue
		}
		var plainTimes, fastTimes, ratios []float64
		for i := range before {
			plainTimes = append(plainTimes, before[i].seconds)
			fastTimes = append(fastTimes, after[i].seconds)
			ratios = append(ratios, before[i].seconds/after[i].seconds)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%.0f → %.0f\t%s\n", name, meanTime(plainTimes), meanTime(fastTimes), before[0].allocs, after[0].allocs, estimateOf(ratios))
	}
	table.Flush()
	fmt.Fprintln(w)
}

func meanTime(seconds []float64) string {
	return benchunit.Scale(estimateOf(seconds).mean, benchunit.Decimal) + "s"
}
