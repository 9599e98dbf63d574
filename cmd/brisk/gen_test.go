package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGenCheck(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(wantStale bool, args ...string) {
		t.Helper()
		root := newRootCommand()
		root.SetArgs(append([]string{"gen", "-C", dir}, args...))
		if err := root.Execute(); wantStale != (err != nil) || wantStale && !strings.Contains(err.Error(), "brisk_gen.go") {
			t.Fatalf("gen %v: got error %v", args, err)
		}
	}
	write("go.mod", "module example\n\ngo 1.26\n")
	write("a.go", "package a\n\ntype A struct{ N int }\n")
	expect(true, "--check")
	expect(false)
	expect(false, "--check")
	write("a.go", "package a\n\ntype A struct{ N int }\ntype B struct{ N int }\n")
	expect(true, "--check")
	expect(true, "--check") // it wrote nothing
}
