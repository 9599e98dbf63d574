package toolexec

import (
	"os"
	"strings"

	"github.com/briskgo/brisk/json"
)

// prepareVet switches a package's imports for the vet pass of "go test".
//
// Before Go 1.28, vet checks the package's source against the compiled archives of its
// imports. Those have the engine's Decoder in their APIs, so the source must mean that
// one too. Later versions read only source, name no archives, and need no help.
func (c *call) prepareVet() error {
	if len(c.args) == 0 || !strings.HasSuffix(c.args[len(c.args)-1], ".cfg") {
		return nil
	}
	file := c.args[len(c.args)-1]
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var cfg struct {
		Dir         string
		GoFiles     []string
		ImportMap   map[string]string
		PackageFile Archives
	}
	if err := json.Unmarshal(text, &cfg); err != nil {
		return err
	}
	standard := c.standardImports(cfg.PackageFile)
	if len(standard) == 0 || strings.HasPrefix(cfg.Dir, c.StandardDir) {
		return nil
	}
	reason, err := ReasonToLeave(c.unit.path, cfg.GoFiles, c.Skip)
	if reason != "" || err != nil {
		return err
	}
	for _, path := range standard {
		replacement := c.Imports[path]
		cfg.ImportMap[path] = replacement
		cfg.PackageFile[replacement] = c.engineFor(c.unit)[replacement]
	}

	var all map[string]any // keeps the members that cfg lacks
	if err := json.Unmarshal(text, &all); err != nil {
		return err
	}
	all["ImportMap"], all["PackageFile"] = cfg.ImportMap, cfg.PackageFile
	text, err = json.Marshal(all)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o666)
}
