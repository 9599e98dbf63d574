package toolexec

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
)

// clash matches the compiler's complaints about the only two types of the engine that
// are not aliases of the standard ones. It quotes a package's path when two have one name.
var clash = regexp.MustCompile(`brisk/json"\.(De|En)coder\b|duplicate case \*?json\.(De|En)coder\b`)

// adviseOnClash says what to skip, so that both sides have the standard types.
func (c *call) adviseOnClash(cfg *importConfig, switched bool, messages string) string {
	skip := []string{strings.TrimSuffix(c.unit.path, "_test")}
	if !switched {
		skip = c.importsWithEngineTypes(cfg, messages)
	}
	if len(skip) == 0 {
		skip = []string{"PACKAGE"}
	}
	return "brisk: a json.Decoder or Encoder passes between a package that was switched to brisk and one that was left alone.\n" +
		fmt.Sprintf("brisk: leave both alone: add --skip %s", strings.Join(skip, " --skip "))
}

// importsWithEngineTypes returns the switched imports whose API may hold the engine's
// types. If the compiler's messages name some of them, it returns only those.
func (c *call) importsWithEngineTypes(cfg *importConfig, messages string) []string {
	var all, named []string
	for _, imported := range c.Switched {
		archive, err := os.ReadFile(cfg.archives[imported])
		if err != nil || !bytes.Contains(exportData(archive), []byte(builtin.Module+"/json")) {
			continue
		}
		all = append(all, imported)
		if strings.Contains(messages, path.Base(imported)+".") {
			named = append(named, imported)
		}
	}
	if len(named) > 0 {
		return named
	}
	return all
}
