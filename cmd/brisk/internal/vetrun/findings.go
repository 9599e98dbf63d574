package vetrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
)

// A Finding is one report of one check.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Check   string `json:"check"`
	Message string `json:"message"`
	Fixable bool   `json:"fixable"`

	// Module is set if the file belongs to a dependency, which --fix leaves alone.
	Module string `json:"module,omitempty"`
}

// String formats f as compilers do, so that editors can jump to it.
func (f Finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s (%s)", f.File, f.Line, f.Column, f.Message, f.Check)
}

// readFindings reads the output of "go vet -json": an object for each package,
// which maps each check to a list of diagnostics or to an error.
func readFindings(r io.Reader) ([]Finding, error) {
	var findings []Finding
	for dec := json.NewDecoder(r); ; {
		var packages map[string]map[string]json.RawMessage
		if err := dec.Decode(&packages); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("reading the output of go vet: %w", err)
		}
		for pkg, checks := range packages {
			for check, result := range checks {
				found, err := parseResult(check, result)
				if err != nil {
					return nil, fmt.Errorf("check %s on %s: %w", check, pkg, err)
				}
				findings = append(findings, found...)
			}
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Check, b.Check))
	})
	return slices.Compact(findings), nil
}

// position matches file:line:column. The column is absent after some //line comments.
var position = regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?$`)

func parseResult(check string, result json.RawMessage) ([]Finding, error) {
	var diagnostics []struct {
		Posn, Message string
		Fixes         []json.RawMessage `json:"suggested_fixes"`
	}
	if json.Unmarshal(result, &diagnostics) != nil {
		return nil, fmt.Errorf("go vet reports %s", result)
	}
	findings := make([]Finding, len(diagnostics))
	for i, d := range diagnostics {
		f := Finding{File: d.Posn, Check: check, Message: d.Message, Fixable: len(d.Fixes) > 0}
		if parts := position.FindStringSubmatch(d.Posn); parts != nil {
			f.File = parts[1]
			f.Line, _ = strconv.Atoi(parts[2])   // digits, by the pattern
			f.Column, _ = strconv.Atoi(parts[3]) // 0 if absent
		}
		findings[i] = f
	}
	return findings, nil
}
