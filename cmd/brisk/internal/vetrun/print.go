package vetrun

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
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

// Count says "1 finding" or "n findings".
func Count(n int) string {
	if n == 1 {
		return "1 finding"
	}
	return fmt.Sprint(n, " findings")
}
