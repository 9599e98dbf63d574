package toolexec

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
)

// The reasons that [ReasonToLeave] gives.
const (
	PartOfBrisk = "part of brisk"
	Skipped     = "--skip"
	Private     = "reaches into encoding/json's private parts"
	DotImport   = "imports encoding/json with a dot, so its names could collide with brisk's"
)

// ReasonToLeave says why a package from outside the standard library must keep the
// standard JSON packages, or returns "" if it can be switched. Of files, it reads those
// that end in .go.
//
// The answer depends on nothing but the arguments. So it is the same in every build that
// go's cache takes for the same, and in the report.
func ReasonToLeave(importPath string, files, skip []string) (string, error) {
	importPath = strings.TrimSuffix(importPath, "_test") // external tests go with their package
	if Match(builtin.Module+"/...", importPath) {
		return PartOfBrisk, nil
	}
	if slices.ContainsFunc(skip, func(pattern string) bool { return Match(pattern, importPath) }) {
		return Skipped, nil
	}

	var sources [][]byte
	for _, file := range files {
		if !strings.HasSuffix(file, ".go") {
			continue
		}
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		if hasDotImport(text) {
			return DotImport, nil
		}
		sources = append(sources, text)
	}
	if reachesPrivateParts(sources) {
		return Private, nil
	}
	return "", nil
}

func hasDotImport(source []byte) bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly) // the compiler reports errors
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		return spec.Name != nil && spec.Name.Name == "." && (path == "encoding/json" || path == "encoding/json/v2")
	})
}

// Match reports whether an import path matches a pattern as go's do: "..." stands for any
// text, and "net/..." matches net too.
func Match(pattern, importPath string) bool {
	expr := regexp.QuoteMeta(pattern)
	if parent, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = parent + `(/\.\.\.)?`
	}
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(expr, `\.\.\.`, ".*")+"$", importPath) // quoted text is always valid
	return matched
}
