package toolexec

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReasonToLeave(t *testing.T) {
	const imports = `import ("encoding/json"; "reflect"; "unsafe"); `
	for source, want := range map[string]string{ // a bar separates files
		imports + `func f(b []byte) string { json.NewDecoder(nil); return *(*string)(unsafe.Pointer(&b)) }`:                                "",
		imports + `func f(d *T) { reflect.ValueOf(d).FieldByName("x") }; func g(d *json.Decoder) {}`:                                       "",
		imports + `func f(m json.RawMessage) { json.NewEncoder(nil); _ = unsafe.Pointer(&m) }`:                                             "",
		imports + `func f(d *json.Decoder) { _ = (*mirror)(unsafe.Pointer(d)) }`:                                                           Private,
		imports + `func f(r io.Reader) { d := json.NewDecoder(r); reflect.ValueOf(d).Elem().FieldByName("d").SetInt() }`:                   Private,
		imports + `type T struct{ e json.Encoder } | import "unsafe"; func (t *T) f() { _ = unsafe.Pointer(&t.e) }`:                        Private,
		`import std "encoding/json"; import "unsafe"; var p = unsafe.Pointer(std.NewEncoder(nil))`:                                         Private,
		imports + "\n//go:linkname fields encoding/json.typeFields\nfunc fields()":                                                         Private,
		imports + "\n//go:linkname now runtime.nanotime\nfunc now()":                                                                       "",
		imports + `func f(e *json.Encoder) { reflect.ValueOf(e).Elem().Field(2) }`:                                                         Private,
		imports + `func f(d *json.Decoder) { set(d, "useNumber") }; func set(v any, name string) { reflect.ValueOf(v).FieldByName(name) }`: Private,
		imports + `func f(d *json.Decoder) { expect(d, "name"); reflect.ValueOf(1).Field(0) }`:                                             "",
		`import . "encoding/json"`:           DotImport,
		`import "encoding/json"; func }{ ((`: "",
	} {
		files := []string{"-p"}
		for i, text := range strings.Split(source, "|") {
			file := filepath.Join(t.TempDir(), fmt.Sprint(i, ".go"))
			if err := os.WriteFile(file, []byte("package p; "+text), 0o666); err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		if got, err := ReasonToLeave("example.com/p", files, nil); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", source, got, err, want)
		}
	}
}

func TestSkipPatterns(t *testing.T) {
	for path, want := range map[string]string{
		"a.com/b": Skipped, "a.com/b/c": Skipped, "a.com/b_test": Skipped, "a.com/bc": "", "aXcom/b": "",
		"x.org/y/gen": Skipped, "x.org/y/gen/z": "",
		"github.com/briskgo/brisk/httpjson": PartOfBrisk, "github.com/briskgo/brisket": "",
	} {
		if got, _ := ReasonToLeave(path, nil, []string{"a.com/b/...", "x.org/.../gen"}); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
