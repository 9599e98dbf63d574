package toolexec

import (
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/cmd/brisk/internal/builtin"
)

// StampKey is the build setting that holds the engine's version in a binary.
const StampKey = "brisk"

// prepareLink adds the engine to the packages that the linker may load, and corrects
// the build information that "go version -m" prints.
func (c *call) prepareLink() error {
	cfg, err := c.readImportConfig()
	if err != nil {
		return err
	}
	engine := c.engineFor(c.unit)
	for _, path := range slices.Sorted(maps.Keys(engine)) {
		cfg.addPackage(path, engine[path])
	}

	hasEngine := slices.ContainsFunc(c.Switched, func(path string) bool { return cfg.archives[path] != "" })
	for i, line := range cfg.lines {
		quoted, ok := strings.CutPrefix(line, "modinfo ")
		if !ok {
			continue
		}
		// The text stands between two sentinels, by which tools find it.
		const sentinel = 16
		info, err := strconv.Unquote(quoted)
		if err != nil || len(info) < 2*sentinel {
			return errors.New("go wrote build information in a format that brisk does not know")
		}
		end := len(info) - sentinel
		cfg.lines[i] = "modinfo " + strconv.Quote(info[:sentinel]+c.stamp(info[sentinel:end], hasEngine)+info[end:])
	}
	return cfg.save()
}

// stamp edits build information line by line, since a newer go may write lines that
// parsing would lose. The engine is listed as a dependency too, for scanners.
func (p *Plan) stamp(info string, hasEngine bool) string {
	var modules, settings strings.Builder
	for line := range strings.Lines(info) {
		switch {
		case !strings.HasPrefix(line, "build\t"):
			modules.WriteString(line)
		case !strings.HasPrefix(line, "build\t-gcflags="):
			settings.WriteString(line)
		case p.GCFlags != "": // the line holds the flag that asks for the mark
			settings.WriteString(settingLine("-gcflags", p.GCFlags))
		}
	}
	if hasEngine {
		settings.WriteString(settingLine(StampKey, p.Version))
		if !strings.Contains(info, "\t"+builtin.Module+"\t") {
			dependency := debug.BuildInfo{Deps: []*debug.Module{{Path: builtin.Module, Version: p.Version}}}
			modules.WriteString(dependency.String())
		}
	}
	return modules.String() + settings.String()
}

func settingLine(key, value string) string {
	info := debug.BuildInfo{Settings: []debug.BuildSetting{{Key: key, Value: value}}}
	return info.String()
}
