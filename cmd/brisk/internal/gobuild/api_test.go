package gobuild

import (
	"go/types"
	"go/version"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/briskgo/brisk/internal/behavior"
)

// Any package that compiles with a standard import must compile with the engine's. So a
// name that a new Go adds fails here.
func TestTheEngineHasTheWholeStandardAPI(t *testing.T) {
	if testing.Short() {
		t.Skip("loads packages")
	}
	pairs := [][]string{{standardV1, engineV1}}
	if behavior.HasV2 {
		if version.Compare(runtime.Version(), "go1.27") < 0 {
			t.Skip("the API is still an experiment")
		}
		pairs = append(pairs, []string{standardV2, engineV2})
	}
	for _, pair := range pairs {
		loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, pair...)
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Fatal("loading the packages:", err)
		}
		scopes := map[string]*types.Scope{}
		for _, p := range loaded {
			scopes[p.PkgPath] = p.Types.Scope()
		}
		for _, name := range scopes[pair[0]].Names() {
			if want := scopes[pair[0]].Lookup(name); want.Exported() {
				compareObjects(t, scopes[pair[1]].Lookup(name), want)
			}
		}
	}
}

func compareObjects(t *testing.T, got, want types.Object) {
	// The engine has two types of its own, so what involves them can only read the same.
	spelling := func(o types.Object) string {
		return strings.ReplaceAll(types.TypeString(o.Type(), nil), engineV1, standardV1)
	}
	switch {
	case got == nil:
		t.Errorf("the engine lacks %v", want)
	case types.Identical(got.Type(), want.Type()):
	case spelling(got) != spelling(want):
		t.Errorf("the engine has %v, not %v", got, want)
	case want.Name() == "Decoder" || want.Name() == "Encoder":
		for method := range want.Type().(*types.Named).Methods() {
			if method.Exported() {
				own, _, _ := types.LookupFieldOrMethod(got.Type(), true, nil, method.Name())
				compareObjects(t, own, method)
			}
		}
	case !strings.HasPrefix(want.Name(), "New"):
		t.Errorf("%v is not an alias of the standard one", got)
	}
}
