package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/briskgo/brisk/cmd/brisk/internal/gen"
)

func archive(name string) string { return string(must(os.ReadFile("testdata/" + name + ".txtar"))) }

func TestVendoredProgramThroughEdits(t *testing.T) {
	m := newModule(t, archive("program"))
	m.run("mod", "vendor")
	m.generate(gen.Job{})
	m.run("mod", "vendor") // the output has a new import
	m.equal(m.covered(gen.FileName), `Page[node] node Page[int] briskOther order struct{Nint"json:\"n\""} briskOther2.Public`)
	m.run("vet", ".")
	m.equal(m.run("run", "."), `{"ID":7,"Inline":{"n":1},"Pages":{"Items":[{"Next":null}]},"Public":{"Hidden":{"X":2}},"Skipped":{"Y":0}}`)
	stale, _ := m.generate(gen.Job{})
	m.equal(stale, "")

	m.edit("main.go", "ID int", "Key float64 `json:\"id,omitempty\"`")
	m.edit("main.go", "Next *node", "next *node")
	m.equal(m.run("run", "."), `{"id":7,"Inline":{"n":1},"Pages":{"Items":[{}]},"Public":{"Hidden":{"X":2}},"Skipped":{"Y":0}}`)
	stale, _ = m.generate(gen.Job{})
	m.equal(stale, "") // the output names no field
}

const small = `
-- a.go --
package a

type A struct{ B []*B }
type B struct{ N int }
type C struct{ N int }
`

func TestNothingStopsRegeneration(t *testing.T) {
	m := newModule(t, small)
	m.generate(gen.Job{})
	good := m.read(gen.FileName)
	for _, damaged := range []string{
		"",
		"<<<<<<< HEAD\n" + good + "=======\n",
		strings.Replace(good, "package a", "package renamed", 1),
		strings.Replace(good, "import (", "import (\n_ \"example.com/gone\"", 1),
		strings.ReplaceAll(good, "[C]", "[Deleted]"),
	} {
		m.write(gen.FileName, damaged)
		m.generate(gen.Job{})
		m.equal(m.read(gen.FileName), good)
	}

	m.write(gen.FileName, strings.ReplaceAll(good, "\n", "\r\n"))
	stale, _ := m.generate(gen.Job{})
	m.equal(stale, "")

	m.write("a.go", "package a\n")
	m.generate(gen.Job{})
	m.equal(strings.Join(must(filepath.Glob(filepath.Join(m.dir, "*brisk*"))), " "), "")
}

func TestNarrowing(t *testing.T) {
	m := newModule(t, small)
	covers := func(job gen.Job, want string) {
		t.Helper()
		m.generate(job)
		m.equal(m.covered(gen.FileName), want)
	}
	covers(gen.Job{Types: []string{"A"}}, "A B")
	m.edit("a.go", "type A", "// A is marked.\n//\n//easyjson:json\ntype A")
	covers(gen.Job{}, "A B")
	m.edit("a.go", "type B", "//easyjson:skip\ntype B")
	covers(gen.Job{All: true}, "A C")
	covers(gen.Job{Types: []string{"B"}}, "B")
}

func TestNamedTypesLeaveOtherPackagesAlone(t *testing.T) {
	m := newModule(t, small+"-- d/d.go --\npackage d\n\ntype D struct{ N int }\n")
	m.generate(gen.Job{Patterns: []string{"./..."}})
	stale, _ := m.generate(gen.Job{Patterns: []string{"./..."}, Types: []string{"A"}})
	m.equal(stale, gen.FileName)
	m.equal(m.covered("d/"+gen.FileName), "D")
}

func TestTagsAreNotTakenForErrors(t *testing.T) {
	m := newModule(t, "-- a.go --\npackage a\ntype A struct{ In []struct{ N int `message:\"invalid type\"` } }\n")
	stale, _ := m.generate(gen.Job{})
	m.equal(stale, gen.FileName)
}

func TestClearErrors(t *testing.T) {
	m := newModule(t, small)
	m.refuses(gen.Job{Types: []string{"A", "Typo"}}, "no type named Typo")
	m.refuses(gen.Job{Patterns: []string{"./nowhere"}}, "nowhere")
	m.refuses(gen.Job{Patterns: []string{"image"}}, "is a dependency")
	m.refuses(gen.Job{Patterns: []string{"a.go"}}, "instead of files")
	m.write(gen.FileName, "package a // by hand\n")
	m.refuses(gen.Job{}, "was not written by brisk gen")
	m.edit("a.go", "[]*B", "[]*Typo")
	m.refuses(gen.Job{}, "a.go:3:21: undefined: Typo")
	m.edit("a.go", "type C", "typo C")
	m.refuses(gen.Job{}, "a.go:5:1")
}

func TestBuildConstraints(t *testing.T) {
	m := newModule(t, archive("constraints"))
	m.generate(gen.Job{Tags: "extra", Methods: true})
	m.equal(m.covered(gen.FileName), "Always Named")
	m.equal(m.covered("brisk_gen_extra.go"), "Extra Varies")
	stale, _ := m.generate(gen.Job{Methods: true})
	m.equal(stale, "brisk_gen_usual.go")
	m.run("vet", "-tags=extra", ".")
	m.run("vet", ".")

	if err := os.Remove(filepath.Join(m.dir, "extra.go")); err != nil {
		t.Fatal(err)
	}
	stale, _ = m.generate(gen.Job{Methods: true})
	m.equal(stale, "brisk_gen_extra.go")
}

func TestMethods(t *testing.T) {
	m := newModule(t, archive("methods"))
	want := m.run("run", ".")
	m.write("calls.go", "package main\n\nvar _, _, _ = Outer{}.MarshalJSON, new(Inner).UnmarshalJSON, List{}.MarshalJSON\n")
	_, notes := m.generate(gen.Job{Methods: true, All: true})
	m.equal(notes, "main.Box gets no methods: it is generic")
	m.run("vet", ".")
	m.equal(m.run("run", "."), want)

	m.edit("main.go", "// stale", "Text")
	if got := m.run("run", "."); !strings.Contains(got, `run "brisk gen" again`) {
		t.Errorf("stale methods hid those of an embedded type:\n%s", got)
	}
}

func TestMethodsOfFormat1(t *testing.T) {
	m := newModule(t, archive("methods"))
	want := m.run("run", ".")
	_, stored, _ := strings.Cut(archive("methods_format1"), "-- "+gen.FileName+" --\n")
	m.write(gen.FileName, stored)
	m.equal(m.run("run", "."), want)
}

func TestMethodsRefusePromotion(t *testing.T) {
	m := newModule(t, "-- a.go --\npackage a\ntype inner struct{ N int }\ntype Outer struct{ *inner; M int }\n")
	m.refuses(gen.Job{Methods: true, Types: []string{"inner"}}, "refuses inner: Outer at ")
	for _, embedder := range []string{
		"var v struct{ Outer; X int }",
		"func f() { type local struct{ inner; X int } }",
		"func f() { type plain Outer }",
		"type Named struct{ inner `json:\"in\"` }",
		"type Generic[T any] struct{ inner; X T }",
		"type Texty struct{ inner }\nfunc (Texty) MarshalText() ([]byte, error) { return nil, nil }",
	} {
		m.write("b.go", "package a\n"+embedder)
		m.refuses(gen.Job{Methods: true}, "--methods refuses")
	}
}

func TestNotesEasyJSONOutput(t *testing.T) {
	m := newModule(t, small+`-- a_easyjson.go --
package a

func (C) MarshalJSON() ([]byte, error) { return nil, nil }
func (*C) UnmarshalJSON([]byte) error  { return nil }
`)
	if _, notes := m.generate(gen.Job{}); !strings.Contains(notes, "a_easyjson.go keep using them") {
		t.Errorf("got notes %q", notes)
	}
}
