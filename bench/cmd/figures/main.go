// Figures retakes the figures of docs/performance.md. From the bench folder:
//
//	go run ./cmd/figures -write ../docs/performance.md   # all of them
//	go run ./cmd/figures json v2                         # print two parts
//	go run ./cmd/figures -list
//
// The page has a pair of comments for each table, such as
//
//	<!-- figures: logging -->
//	<!-- end -->
//
// and -write replaces what stands between them. It saves the page after each
// part, so a run that is cut short loses only that part.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"
)

// A session holds the settings of one run.
type session struct {
	page   string  // to write into; empty to only print
	effort float64 // multiplies the time that each benchmark gets
}

func main() {
	var s session
	flag.StringVar(&s.page, "write", "", "put the tables into this Markdown `file`, and draw the chart beside it")
	flag.Float64Var(&s.effort, "effort", 1, "multiply the time that each benchmark gets by this `factor`")
	list := flag.Bool("list", false, "name the parts and stop")
	flag.Parse()
	if *list {
		for _, p := range parts {
			fmt.Printf("%-12s %s\n", p.name, p.about)
		}
		return
	}
	if err := s.run(os.Stdout, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "figures:", err)
		os.Exit(1)
	}
}

// run takes the named parts, or all. One that fails does not stop the others.
func (s session) run(out io.Writer, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	var errs []error
	for _, p := range chosen {
		if err := s.retake(out, p); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", p.name, err))
		}
	}
	return errors.Join(errs...)
}

func choose(names []string) ([]part, error) {
	if len(names) == 0 {
		return parts, nil
	}
	var chosen []part
	for _, name := range names {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no part %q; -list names them", name)
		}
		chosen = append(chosen, parts[i])
	}
	return chosen, nil
}

func (s session) retake(out io.Writer, p part) error {
	start := time.Now()
	made, err := p.take(s, p.name)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(made)) {
		fmt.Fprintf(out, "%s\n\n", block(name, made[name]))
	}
	fmt.Fprintf(os.Stderr, "figures: %s took %.0f s\n", p.name, time.Since(start).Seconds())
	if s.page == "" {
		return nil
	}
	return writeBlocks(s.page, made)
}

// scaled returns the time for one benchmark, as a flag's value.
func (s session) scaled(usual time.Duration) string {
	return time.Duration(float64(usual) * s.effort).String()
}
