package measure

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// useVendored points the workspace at the modules in a vendor folder, which go
// would ignore there, though they may be patched or have no other source. Vendored
// modules lack a go.mod, so the overlay gives them one.
func (b *builder) useVendored(work *modfile.WorkFile, vendor string) error {
	list, err := os.ReadFile(filepath.Join(vendor, "modules.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// A vendored brisk needs x/sys/cpu, and so do some peers.
	const cpuModule = "golang.org/x/sys"
	_, noCPU := os.Stat(filepath.Join(vendor, cpuModule, "cpu"))
	// An entry is "# MODULE VERSION", then "## explicit; go 1.21", then its packages.
	for _, entry := range strings.Split("\n"+string(list), "\n# ")[1:] {
		module, rest, _ := strings.Cut(entry, " ")
		if strings.HasPrefix(rest, "=>") || module == cpuModule && noCPU != nil {
			continue
		}
		mod := "module " + module + "\n"
		if _, after, found := strings.Cut(rest, " go 1."); found {
			mod += "go 1." + strings.Fields(after)[0] + "\n"
		}
		dir := filepath.Join(vendor, module)
		b.overlay[filepath.Join(dir, "go.mod")] = []byte(mod)
		if err := work.AddReplace(module, "", dir, ""); err != nil {
			return err
		}
	}
	return nil
}
