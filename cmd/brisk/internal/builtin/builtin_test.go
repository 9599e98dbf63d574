package builtin

import (
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"testing"
)

// The copy has no go.sum and no requirements, so all that it imports must be in it or in
// the standard library, under any build constraints.
func TestTheCopyHoldsAllThatTheLibraryImports(t *testing.T) {
	goroot, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Skip("go env:", err)
	}
	files, err := moduleFiles(strings.TrimSpace(string(goroot)))
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for name, text := range files {
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		pkg := path.Join(Module, path.Dir(name))
		imports[pkg] = append(imports[pkg], "unsafe") // so that one without imports is there too
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports[pkg] = append(imports[pkg], imported)
		}
	}
	seen := map[string]bool{}
	var visit func(pkg, from string)
	visit = func(pkg, from string) {
		if first, _, _ := strings.Cut(pkg, "/"); seen[pkg] || !strings.Contains(first, ".") {
			return
		}
		seen[pkg] = true
		if imports[pkg] == nil {
			t.Errorf("%s imports %s, which the command does not carry", from, pkg)
		}
		for _, imported := range imports[pkg] {
			visit(imported, pkg)
		}
	}
	for pkg := range imports {
		if strings.HasPrefix(pkg, Module+"/json") {
			visit(pkg, "")
		}
	}
	visit(Module+"/gensupport", "generated code")
	if !seen[Module+"/"+cpuCopy] {
		t.Error("the library does not use the copy of", cpuPackage)
	}
}
