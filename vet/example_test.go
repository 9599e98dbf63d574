package vet_test

import (
	"fmt"

	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/passes/printf"

	"github.com/briskgo/brisk/vet"
)

// The main function of a checker that runs brisk's checks beside others.
func Example() {
	multichecker.Main(append(vet.Analyzers(), printf.Analyzer)...)
}

func ExampleAnalyzers() {
	fmt.Println(vet.Analyzers())
	// Output: [released outlived unflushed nonpointer readall marshalwrite binaryloop smallwrites maphint]
}
