package brisk_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")
	anyCode = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	link    = regexp.MustCompile(`\]\(([^)#:]*)(#[^)]*)?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	unslug  = regexp.MustCompile(`[^\pL\pN _-]`)
	spaces  = regexp.MustCompile(`[ \t]+`)
)

func pages(t *testing.T) map[string]string {
	names, err := filepath.Glob("docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatal("no pages: ", err)
	}
	texts := map[string]string{}
	for _, name := range append(names, "README.md", "CHANGELOG.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

// squeeze drops what formatting may change: indentation, alignment and blank lines.
func squeeze(code string) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		if line = strings.TrimSpace(line); line != "" {
			b.WriteString("\n" + spaces.ReplaceAllString(line, " "))
		}
	}
	return b.String()
}

// TestCodeInDocsCompiles builds each block that is a whole file, and finds each
// other block in a file that is compiled anyway.
func TestCodeInDocsCompiles(t *testing.T) {
	var sources strings.Builder
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		code, err := os.ReadFile(path)
		sources.WriteString(squeeze(string(code)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range pages(t) {
		for _, match := range goBlock.FindAllStringSubmatch(text, -1) {
			code := match[1]
			if strings.Contains(sources.String(), squeeze(code)) {
				continue
			}
			file := filepath.Join(t.TempDir(), "block.go")
			if err := os.WriteFile(file, []byte(code), 0o666); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.CommandContext(t.Context(), "go", "vet", file).CombinedOutput(); err != nil {
				t.Errorf("%s has code that is in no source file and does not compile by itself:\n%s\n%s", name, code, out)
			}
		}
	}
}

func TestLinksInDocsLeadSomewhere(t *testing.T) {
	texts := pages(t)
	for name, text := range texts {
		for _, match := range link.FindAllStringSubmatch(anyCode.ReplaceAllString(text, ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(name), cmp.Or(match[1], filepath.Base(name))), match[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if page, ok := texts[target]; ok && anchor != "" && !slices.Contains(anchors(page), anchor) {
				t.Errorf("%s: %s has no heading for %s", name, target, anchor)
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, "#"+strings.ReplaceAll(unslug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}
