// Package toolexec is the part of "brisk build" that the go command calls. Through
// go's -toolexec flag it stands in front of the compiler, the linker and vet, and
// edits the files that tell them where each import is.
//
// Package gobuild has compiled the engine beforehand, and describes it in a [Plan].
//
//   - The compiler is told that encoding/json means the engine (compile.go), but for
//     packages that are left alone (rules.go, private.go).
//   - The linker is given the engine's archives, and a stamp for the binary (link.go).
//   - Vet is told what the compiler was (vet.go).
//   - The build cache is kept from confusing the results with plain ones (mark.go).
package toolexec

import (
	"os"
	"strings"

	"github.com/briskgo/brisk/json"
)

// A Plan is all that the tools need to know about one build.
type Plan struct {
	// ID differs between any two plans that could compile one package differently.
	ID string
	// Isolate keeps even the packages that have nothing to do with JSON apart in
	// the build cache, for a go command whose ways are not known.
	Isolate bool

	Imports map[string]string // the engine's package for each standard one that it replaces
	Skip    []string          // patterns of packages to leave alone
	// Engines holds the engine for each main package that has a PGO profile of its
	// own, and under "" the one for all others.
	Engines map[string]Archives

	Version  string   // of the engine
	Switched []string // the import paths of the packages that get the engine, sorted
	GCFlags  string   // the user's last -gcflags, which go would have recorded in the binary
	Wrapper  []string // the user's own -toolexec

	StandardDir string // the folder of the standard library's source, ending in a separator
}

// Archives holds the compiled file of each package of the engine, and of each that
// it imports, by import path.
type Archives map[string]string

func readPlan(file string) (*Plan, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	plan := new(Plan)
	return plan, json.Unmarshal(text, plan)
}

// A unit is the package that a tool is working on.
type unit struct {
	path string
	// variant names the main package or test for which go builds a separate copy.
	variant string
}

// parseUnit reads go's description of a package: "fmt", or "fmt [example.com/cmd/a]".
func parseUnit(description string) unit {
	path, variant, _ := strings.Cut(description, " [")
	return unit{path, strings.TrimSuffix(variant, "]")}
}

// engineFor returns the engine that was compiled against the same standard library as u.
func (p *Plan) engineFor(u unit) Archives {
	for _, main := range []string{u.variant, u.path} {
		main = strings.TrimSuffix(main, ".test") // a test has the profile of its package
		if engine, ok := p.Engines[main]; ok && main != "" {
			return engine
		}
	}
	return p.Engines[""]
}
