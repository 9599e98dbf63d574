package vet

import (
	"go/types"
	"testing"

	"golang.org/x/tools/go/packages"
)

// The swap is sound only while brisk's json has each listed name, with the same
// methods, and shares each type but Encoder and Decoder with encoding/json.
func TestDropInListMatchesBothPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "encoding/json", jsonPath)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading the packages: %v", err)
	}
	scopes := make(map[string]*types.Scope)
	for _, pkg := range loaded {
		scopes[pkg.PkgPath] = pkg.Types.Scope()
	}
	for _, name := range dropIn {
		std, ours := scopes["encoding/json"].Lookup(name), scopes[jsonPath].Lookup(name)
		switch {
		case std == nil || ours == nil:
			t.Errorf("%s is not in both packages", name)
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
