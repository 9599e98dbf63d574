package vet

import (
	"go/build"
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/briskgo/brisk/internal/behavior"
)

// The swap is sound only while brisk's json has each listed name, with the same
// methods, and shares each type but Encoder and Decoder with encoding/json.
func TestDropInListMatchesBothPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	for _, s := range swaps {
		if s.to != jsonV2Path || hasV2API {
			compareDropIn(t, s)
		}
	}
}

// hasV2API reports whether this toolchain has encoding/json/v2 as Go 1.27 fixed it.
var hasV2API = behavior.HasV2 && slices.Contains(build.Default.ReleaseTags, "go1.27")

func compareDropIn(t *testing.T, s swap) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, s.from, s.to)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading the packages: %v", err)
	}
	scopes := make(map[string]*types.Scope)
	for _, pkg := range loaded {
		scopes[pkg.PkgPath] = pkg.Types.Scope()
	}
	for _, name := range scopes[s.from].Names() {
		std, ours := scopes[s.from].Lookup(name), scopes[s.to].Lookup(name)
		switch {
		case !std.Exported():
		case ours == nil || !slices.Contains(s.names, name):
			t.Errorf("%s.%s is missing from brisk or from the list", s.from, name)
		case mentionsStream(std.Type()):
			for method := range types.NewMethodSet(types.NewPointer(std.Type())).Methods() {
				if method.Obj().Exported() && !hasMethod(ours.Type(), method.Obj().Name()) {
					t.Errorf("brisk's %s lacks %s", name, method.Obj().Name())
				}
			}
		case !types.Identical(std.Type(), ours.Type()):
			t.Errorf("%s is %s in encoding/json, and %s in brisk", name, std.Type(), ours.Type())
		}
	}
}
