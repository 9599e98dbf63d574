package json_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// TestHotHelpersInline guards the small functions that the engine's loops call
// for every token. One that grows past the inliner's budget costs a tenth of the speed.
func TestHotHelpersInline(t *testing.T) {
	t.Parallel()
	if testing.Short() || runtime.GOARCH != "amd64" {
		t.Skip("compiles the engine")
	}
	const root = "github.com/briskgo/brisk/"
	want := map[string][]string{
		"internal/mem":    {"Load64", "Store64", "Copy32", "Split", "Join"},
		"internal/vector": {"PrefetchNext"},
		"internal/wire": {
			"(*Scanner).At", "(*Scanner).Word", "(*Scanner).NextSpecialByte", "(*Scanner).SkipSpaceInWindow", "(*Scanner).SkipSpace",
			"(*Scanner).TryOpen", "(*Scanner).TryColon", "(*Scanner).TryComma", "(*Scanner).codeUnit",
			"(*Scanner).ClearFailure", "(*Scanner).digitsEnd", "leadingDigits", "eight", "PutSmallUint",
		},
		"internal/decode": {"(*field).differs", "(*nameIndex).lacks", "(*fieldSet).add", "(*Decoder).follow", "(*scratches).borrow", "(*scratches).giveBack"},
		"json":            {"NewDecoder", "NewEncoder"},
	}
	for pkg, names := range want {
		report, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", root+pkg).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, report)
		}
		for _, name := range names {
			if !strings.Contains(string(report), ": can inline "+name+"\n") {
				t.Errorf("%s.%s does not inline", pkg, name)
			}
		}
	}
}
