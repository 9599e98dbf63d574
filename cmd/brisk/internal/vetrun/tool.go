package vetrun

import (
	"flag"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/briskgo/brisk/vet"
)

// cacheKeyFlag does nothing but enter the key of go vet's cache. Go 1.26 caches
// one result for a package, whether it was asked for or merely imported, so a
// later run on other packages would miss findings, or fix files that it was not
// given. Each set of packages therefore gets a key of its own.
const cacheKeyFlag = "cachekey"

// ServeTool does the work that "go vet -vettool" asks of this program, and
// exits. If the command line does not come from go vet, it returns at once.
func ServeTool() {
	args := os.Args[1:]
	if !isToolCall(args) {
		return
	}
	// unitchecker runs every analyzer it has unless flags name some, so the
	// import swap is among them only when it is named, or flags are listed.
	analyzers := vet.Analyzers()
	if slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-flags" || strings.HasPrefix(strings.TrimLeft(arg, "-"), vet.ImportSwap.Name)
	}) {
		analyzers = append(analyzers, vet.ImportSwap)
	}
	flag.String(cacheKeyFlag, "", "keep the cached results of this run apart from others")
	unitchecker.Main(analyzers...)
}

// isToolCall recognises the three calls that go vet makes: for the version, for
// the flags, and with flags and a .cfg file for one package. None of them starts
// with the name of a command.
func isToolCall(args []string) bool {
	if len(args) == 0 {
		return false
	}
	if len(args) == 1 && (args[0] == "-V=full" || args[0] == "-flags") {
		return true
	}
	return strings.HasSuffix(args[len(args)-1], ".cfg") && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
}
