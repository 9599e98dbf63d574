package vet_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/briskgo/brisk/vet"
)

// The cases are loaded as part of this module, so that they call the real buf,
// json and httpjson. A file with fixes has its result beside it as .golden.
const moduleRoot = ".."

func TestAnalyzers(t *testing.T) {
	skipIfShort(t)
	for _, a := range append(vet.Analyzers(), vet.ImportSwap) {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			analysistest.RunWithSuggestedFixes(t, moduleRoot, a, "./vet/testdata/"+a.Name)
		})
	}
}

func TestCommentsGeneratedFilesAndTestsSilenceFindings(t *testing.T) {
	skipIfShort(t)
	analysistest.Run(t, moduleRoot, vet.MapHint, "./vet/testdata/silence")
}

func TestAnalyzersAreValid(t *testing.T) {
	if err := analysis.Validate(append(vet.Analyzers(), vet.ImportSwap)); err != nil {
		t.Fatal(err)
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command and type-checks the standard library")
	}
}
