package toolexec

import (
	"fmt"
	"os"
	"strings"
)

// An importConfig is the file that tells the compiler or the linker where packages
// are. Go writes one for each call, in its temporary folder.
type importConfig struct {
	file     string
	lines    []string
	archives Archives
}

func (c *call) readImportConfig() (*importConfig, error) {
	file, err := c.flag("-importcfg")
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	cfg := &importConfig{file: file, lines: strings.Split(strings.TrimSpace(string(text)), "\n"), archives: Archives{}}
	for _, line := range cfg.lines {
		if entry, ok := strings.CutPrefix(line, "packagefile "); ok {
			path, archive, _ := strings.Cut(entry, "=")
			cfg.archives[path] = archive
		}
	}
	return cfg, nil
}

// addPackage leaves a package that the build has already as it is.
func (cfg *importConfig) addPackage(path, archive string) {
	if cfg.archives[path] == "" {
		cfg.lines = append(cfg.lines, fmt.Sprintf("packagefile %s=%s", path, archive))
	}
}

// redirect makes an import of the path from mean the package to.
func (cfg *importConfig) redirect(from, to string) {
	cfg.lines = append(cfg.lines, fmt.Sprintf("importmap %s=%s", from, to))
}

func (cfg *importConfig) save() error {
	return os.WriteFile(cfg.file, []byte(strings.Join(cfg.lines, "\n")+"\n"), 0o666)
}
