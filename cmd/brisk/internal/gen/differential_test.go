package gen_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/cmd/brisk/internal/gen"
	"github.com/briskgo/brisk/internal/testkit/difftest"
)

// TestDeclarationsMatchStd declares random types in a copy of package difftest,
// generates code for them and for its zoo, and runs its comparisons there.
func TestDeclarationsMatchStd(t *testing.T) {
	m := newModule(t, archive("differential"))
	for _, path := range must(filepath.Glob(checkout + "/internal/testkit/difftest/*.go")) {
		if !strings.HasSuffix(path, "_test.go") {
			m.write(filepath.Base(path), string(must(os.ReadFile(path))))
		}
	}
	var d declarer
	for _, typ := range difftest.Types(120) {
		d.list = append(d.list, "reflect.TypeFor["+d.spell(typ, true)+"](),\n")
	}
	m.write("declared.go", `package difftest

import ("encoding"; "encoding/json"; "fmt"; "math/big"; "net"; "net/netip"; "reflect"; "time")

var _ struct { a encoding.TextMarshaler; b json.Number; c fmt.Stringer; d big.Int; e net.IP; f netip.Addr; g time.Time }

var declared = []reflect.Type{`+strings.Join(d.list, "")+"}\n"+d.text.String())
	m.generate(gen.Job{})
	m.run("test", "-vet=off", "-timeout=10m", fmt.Sprint("-short=", testing.Short()), ".")
}

// A declarer writes source code for types that reflect has made.
type declarer struct {
	text strings.Builder
	list []string
	n    int
}

var qualifiers = strings.NewReplacer("github.com/briskgo/brisk/internal/testkit/difftest.", "", "difftest.", "")

// spell returns the source for t. It declares a struct if named is set, and else every other time.
func (d *declarer) spell(t reflect.Type, named bool) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return "json.RawMessage"
	case t.Name() != "":
		return qualifiers.Replace(t.String())
	case kind == reflect.Pointer:
		return "*" + d.spell(t.Elem(), named)
	case kind == reflect.Slice:
		return "[]" + d.spell(t.Elem(), false)
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem(), false))
	case kind == reflect.Map:
		return fmt.Sprintf("map[%s]%s", d.spell(t.Key(), false), d.spell(t.Elem(), false))
	case kind != reflect.Struct:
		return t.String()
	}
	source := "struct {\n"
	for f := range t.Fields() {
		typ := d.spell(f.Type, f.Anonymous)
		if f.Anonymous && d.embeddable(f.Type) && !strings.Contains(source, strings.TrimPrefix(typ, "*")) {
			f.Name = ""
		}
		source += fmt.Sprintf("%s %s %q\n", f.Name, typ, f.Tag)
	}
	source += "}"
	if d.n++; !named && d.n%2 == 0 {
		return source
	}
	fmt.Fprintf(&d.text, "type T%d %s\n", d.n, source)
	return fmt.Sprint("T", d.n)
}

func (*declarer) embeddable(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && !strings.Contains(t.Name(), "[")
}

// BenchmarkGenerate times a package of 500 types with 12 fields each.
func BenchmarkGenerate(b *testing.B) {
	job := gen.Job{Dir: b.TempDir()}
	text := "package big\n\nimport \"time\"\n"
	for n := range 500 {
		text += fmt.Sprintf("type T%d struct { A, B, C, D string; E, F int; G, H bool; I time.Time; J *T%d; K []T%[2]d; L map[string]any }\n", n, (n+1)%500)
	}
	for name, text := range map[string]string{"go.mod": "module big\n\ngo 1.26\n", "big.go": text} {
		if err := os.WriteFile(filepath.Join(job.Dir, name), []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if _, _, err := job.Generate(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
