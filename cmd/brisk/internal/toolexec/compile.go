package toolexec

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/child"
)

func (c *call) compile() error {
	if slices.Contains(c.args, MarkFlag(c.ID)) {
		return c.compileAndMark()
	}
	if slices.Contains(c.args, "-std") {
		return child.Become(c.command())
	}
	cfg, err := c.readImportConfig()
	if err != nil {
		return err
	}
	switched, err := c.switchImports(cfg)
	if err != nil {
		return err
	}

	var messages strings.Builder
	cmd := c.command()
	cmd.Stdout, cmd.Stderr = io.MultiWriter(os.Stdout, &messages), os.Stderr
	err = cmd.Run()
	if err != nil && clash.MatchString(messages.String()) {
		fmt.Println(c.adviseOnClash(cfg, switched, messages.String()))
	}
	return err
}

// switchImports points the package's imports of the standard JSON packages at the
// engine, and reports whether it did.
func (c *call) switchImports(cfg *importConfig) (bool, error) {
	standard := c.standardImports(cfg.archives)
	if len(standard) == 0 {
		return false, nil
	}
	reason, err := ReasonToLeave(c.unit.path, c.args, c.Skip)
	if reason != "" || err != nil {
		return false, err
	}
	for _, path := range standard {
		if err := c.checkMark(path, cfg.archives[path]); err != nil {
			return false, err
		}
		replacement := c.Imports[path]
		cfg.redirect(path, replacement)
		cfg.addPackage(replacement, c.engineFor(c.unit)[replacement])
	}
	return true, cfg.save()
}

// standardImports returns those of a package's imports that the engine replaces.
func (p *Plan) standardImports(imports map[string]string) (paths []string) {
	for path := range p.Imports {
		if imports[path] != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
