package gobuild

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/briskgo/brisk/cmd/brisk/internal/toolexec"
)

// A survey says what becomes of each package of a build that has to do with JSON. The
// keys are import paths.
type survey struct {
	switched    map[string]string // to the package's module
	leftAlone   map[string]string // to the reason
	unreachable map[string]string // to the reason
	idleSkips   []string          // patterns that match no package
}

// otherLibraries handle JSON with code of their own. Forks of encoding/json, of which there
// are many, are known by their name instead.
var otherLibraries = []string{
	"github.com/buger/jsonparser",
	"github.com/bytedance/sonic",
	"github.com/go-faster/jx",
	"github.com/goccy/go-json",
	"github.com/gogo/protobuf/jsonpb",
	"github.com/golang/protobuf/jsonpb",
	"github.com/json-iterator/go",
	"github.com/mailru/easyjson/jlexer",
	"github.com/mailru/easyjson/jwriter",
	"github.com/segmentio/encoding/json",
	"github.com/tidwall/gjson",
	"github.com/ugorji/go/codec",
	"github.com/valyala/fastjson",
	"google.golang.org/protobuf/encoding/protojson",
	"sigs.k8s.io/json",
}

// survey applies the rules that the compiler's wrapper follows. That cannot do the
// counting, since go does not call it for a package that is in the cache.
func (b *build) survey(replaced map[string]string) (*survey, error) {
	reasons, err := b.reasonsToLeave()
	if err != nil {
		return nil, err
	}
	s := &survey{switched: map[string]string{}, leftAlone: map[string]string{}, unreachable: map[string]string{}}
	for i, p := range b.packages {
		path := p.path()
		if why := p.whyUnreachable(replaced); why != "" {
			s.unreachable[path] = why
		}
		switch {
		case p.Standard || reasons[i] == toolexec.PartOfBrisk:
		case !slices.ContainsFunc(p.Imports, func(imported string) bool { return replaced[imported] != "" }):
		case reasons[i] != "":
			s.leftAlone[path] = reasons[i]
		default:
			s.switched[path] = p.moduleName()
		}
	}
	for _, pattern := range b.Skip {
		if !slices.ContainsFunc(b.packages, func(p goPackage) bool { return toolexec.Match(pattern, p.path()) }) {
			s.idleSkips = append(s.idleSkips, pattern)
		}
	}
	return s, nil
}

// reasonsToLeave returns the reason, if any, for each of the build's packages.
func (b *build) reasonsToLeave() ([]string, error) {
	reasons := make([]string, len(b.packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range b.packages {
		if p.Standard || !p.importsJSON() {
			continue
		}
		group.Go(func() (err error) {
			var files []string
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				files = append(files, filepath.Join(p.Dir, name))
			}
			reasons[i], err = toolexec.ReasonToLeave(p.path(), files, b.Skip)
			if errors.Is(err, fs.ErrNotExist) { // the file is only in an overlay
				return nil
			}
			return err
		})
	}
	return reasons, group.Wait()
}

func (p *goPackage) importsJSON() bool {
	return slices.Contains(p.Imports, standardV1) || slices.Contains(p.Imports, standardV2)
}

func (p *goPackage) moduleName() string {
	if p.Module == nil {
		return p.path()
	}
	return strings.TrimSpace(p.Module.Path + " " + p.Module.Version)
}

// whyUnreachable says why a package's work with JSON does not go through the engine.
func (p *goPackage) whyUnreachable(replaced map[string]string) string {
	path := p.path()
	isInternal := strings.Contains("/"+path+"/", "/internal/")
	switch {
	case p.Standard:
		if p.importsJSON() && !isInternal && !strings.HasPrefix(path, standardV1) {
			return "part of the standard library"
		}
	case toolexec.Match(engineV1+"/...", path):
	case slices.Contains(otherLibraries, path):
		return "another JSON library"
	case p.Name == "json" && !isInternal && !p.importsJSON() && slices.Contains(p.Imports, "reflect"):
		return "a fork of encoding/json, or another JSON library"
	case slices.Contains(p.Imports, standardV2) && replaced[standardV2] == "":
		return "uses encoding/json/v2, for which this version of brisk or of Go has no engine"
	}
	return ""
}

func (s *survey) switchedPaths() []string { return slices.Sorted(maps.Keys(s.switched)) }

// print writes one line, and before it, if asked, the packages behind its numbers.
func (s *survey) print(w io.Writer, inFull bool) {
	modules := slices.Compact(slices.Sorted(maps.Values(s.switched)))
	if inFull {
		s.printSwitched(w)
		printReasons(w, "Left alone", s.leftAlone)
		printReasons(w, "Out of reach", s.unreachable)
	}
	line := fmt.Sprintf("brisk: switched %s in %s", count(len(s.switched), "package"), count(len(modules), "module"))
	if len(s.leftAlone) > 0 {
		line += fmt.Sprintf(", and left %d alone", len(s.leftAlone))
	}
	if len(s.idleSkips) > 0 {
		line += "; --skip " + strings.Join(s.idleSkips, ",") + " matches no package of this build"
	}
	fmt.Fprintln(w, line)
}

func (s *survey) printSwitched(w io.Writer) {
	paths := s.switchedPaths()
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(s.switched[a], s.switched[b]) })
	module := ""
	for _, path := range paths {
		if s.switched[path] != module {
			module = s.switched[path]
			fmt.Fprintf(w, "Switched in %s\n", module)
		}
		fmt.Fprintf(w, "  %s\n", path)
	}
}

func printReasons(w io.Writer, title string, reasons map[string]string) {
	if len(reasons) > 0 {
		fmt.Fprintln(w, title)
	}
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		fmt.Fprintf(w, "  %s: %s\n", path, reasons[path])
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
