package vetrun

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
)

// Print writes one finding to a line, as text or as JSON. Files below dir are
// named relative to it.
func Print(w io.Writer, findings []Finding, dir string, asJSON bool) error {
	out := bufio.NewWriter(w) // keeps its first error for Flush
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	for _, f := range findings {
		if rel, err := filepath.Rel(dir, f.File); err == nil && filepath.IsLocal(rel) {
			f.File = rel
		}
		if asJSON {
			_ = enc.Encode(f)
		} else {
			fmt.Fprintln(out, f)
		}
	}
	return out.Flush()
}

// Summary returns the error that makes the command fail if there are findings.
func Summary(findings []Finding) error {
	if len(findings) == 0 {
		return nil
	}
	summary := count(len(findings))
	if n := countFixable(findings); n > 0 {
		summary += fmt.Sprint(", of which --fix rewrites ", n)
	}
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Module != "" }) {
		summary += "; --fix changes no file of a dependency"
	}
	return errors.New(summary)
}

func countFixable(findings []Finding) (n int) {
	for _, f := range findings {
		if f.Fixable {
			n++
		}
	}
	return n
}

func count(findings int) string { return plural(findings, "finding") }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
