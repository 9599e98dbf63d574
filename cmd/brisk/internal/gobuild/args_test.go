package gobuild

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for args, want := range map[string]string{
		"build -o out -v --tags=a,b ./x ./y":        "[-o=out -v=true -tags=a,b] [./x ./y] [] []",
		"build --skip a,b --skip=c -ldflags -s":     "[-ldflags=-s] [] [] [a b c]",
		"build -- ./x":                              "[] [./x] [] []",
		"run -race . -race --skip x":                "[-race=true] [.] [-race --skip x] []",
		"run a.go b.go c d.go":                      "[] [a.go b.go] [c d.go] []",
		"test -skip Slow ./x --skip y -test.run=Z":  "[-skip=Slow -run=Z] [./x] [] [y]",
		"test ./x -update yes -tags t -args -v ./y": "[-tags=t] [./x] [-update yes -args -v ./y] []",
		"test -update ./x":                          "[] [] [-update ./x] []",
		"test ./x -v ./y -race":                     "[-v=true] [./x] [./y -race] []",
		"test ./x -- --skip y":                      "[] [./x] [-- --skip y] []",
		"build -o":                                  "flag needs an argument: -o",
		"build --report=maybe":                      `--report takes true or false, not "maybe"`,
	} {
		words := strings.Fields(args)
		l, err := Parse(words[0], words[1:])
		got := fmt.Sprint(l.Flags, l.Packages, l.Tail, l.Skip)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}

func TestParseGoLeavesAllFlagsToGo(t *testing.T) {
	l, err := ParseGo(strings.Fields("-C sub test --skip Slow ./x"))
	if got := strings.Join(l.Command().Args[1:], " "); err != nil || got != "test -C sub -skip=Slow ./x" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, args := range []string{"", "-C", "-C=sub vet ./...", "help build"} {
		if l, err := ParseGo(strings.Fields(args)); l != nil || err != nil {
			t.Errorf("%s: got %v, %v", args, l, err)
		}
	}
}

// A flag that is missing from the tables would have its value taken for a package.
func TestAllOfGosFlagsAreKnown(t *testing.T) {
	documented := regexp.MustCompile(`(?m)^\t-(\w+)(.*)$`)
	for _, topic := range []string{"build", "test", "testflag"} {
		help, err := exec.CommandContext(t.Context(), "go", "help", topic).Output()
		if err != nil {
			t.Skip("go help:", err)
		}
		flags := documented.FindAllStringSubmatch(string(help), -1)
		if len(flags) == 0 {
			t.Errorf("go help %s lists no flags", topic)
		}
		for _, flag := range flags {
			name, takesValue := flag[1], flag[2] != ""
			known := slices.Concat(buildSwitches, testSwitches, []string{"args"})
			if takesValue {
				known = slices.Concat(buildSettings, testSettings)
			}
			if !slices.Contains(known, name) {
				t.Errorf("go help %s has %s", topic, strings.TrimSpace(flag[0]))
			}
		}
	}
}

func TestWordsSurviveJoining(t *testing.T) {
	words := []string{`C:\Program Files\brisk`, "it's", `"`, ""}
	joined, err := joinWords(words...)
	if got, splitErr := splitWords(joined); err != nil || splitErr != nil || !slices.Equal(got, words) {
		t.Errorf("%s became %q, %v, %v", joined, got, err, splitErr)
	}
}

func TestWhichGoIsAccepted(t *testing.T) {
	for version, want := range map[string]string{
		"go1.25.9":                  "needs go1.26",
		"go1.26.0":                  "<nil>",
		"go1.27.3 X:nojsonv2":       "<nil>",
		"go1.27.3-X:nojsonv2":       "<nil>",
		"go1.28rc1":                 "<nil>",
		"go1.29rc1":                 "--untested-go",
		"go1.28-devel_0a1b2c Mon 2": "--untested-go",
		"devel go1.27-0a1b2c Mon 2": "--untested-go",
	} {
		if got := fmt.Sprint(goEnv{GOVERSION: version}.check(false)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

func TestTheMarkKeepsTheUsersCompilerFlags(t *testing.T) {
	flags := Flags{{"gcflags", "all=-N -l"}, {"gcflags", "encoding/json/v2=-B"}, {"gcflags", "-m"}, {"gcflags", "./...=-S"}}
	if v1, v2 := gcflagsOfStandard(flags, standardV1), gcflagsOfStandard(flags, standardV2); v1 != "-N -l" || v2 != "-B" {
		t.Errorf("got %q and %q", v1, v2)
	}
}
