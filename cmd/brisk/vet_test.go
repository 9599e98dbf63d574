package main

import (
	"strings"
	"testing"

	"github.com/briskgo/brisk/cmd/brisk/internal/vetrun"
	"github.com/briskgo/brisk/vet"
)

func TestVetFailsOnlyWithFindings(t *testing.T) {
	if err := vetSummary(nil); err != nil {
		t.Errorf("no findings gave %v", err)
	}
	for want, findings := range map[string][]vetrun.Finding{
		"1 finding":                             {{}},
		"2 findings, of which --fix rewrites 1": {{}, {Fixable: true}},
	} {
		if err := vetSummary(findings); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVetHelpListsEveryCheck(t *testing.T) {
	help := newVetCommand().Long
	for _, a := range vet.Analyzers() {
		if !strings.Contains(help, "\n  "+a.Name+" ") {
			t.Errorf("the help lacks %s", a.Name)
		}
	}
}
