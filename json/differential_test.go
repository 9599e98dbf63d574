package json_test

import (
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/json"
)

func TestDeclaredTypesMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Run(t, difftest.Zoo(), 3000)
}

func TestGeneratedTypesMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Run(t, difftest.Types(1000), 2000)
}

func TestLongListsAndMapsMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.Long, append(difftest.Zoo(), difftest.Types(60)...), 200)
}

func TestArenasMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.Arenas, append(difftest.Zoo(), difftest.Types(300)...), 2500)
}

func TestUnionsMatchStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.Unions, append(difftest.Zoo(), difftest.Types(300)...), 1500)
}

func TestFormattingMatchesStd(t *testing.T) {
	t.Parallel()
	difftest.Check(t, difftest.Formats, difftest.Types(300), 5000)
}

// Number makes its own errors, which have no place in Go 1.26's experiment.
func TestErrorsOfNumbersMatchStd(t *testing.T) {
	decodesAlike[struct{ N *json.Number }](t, ` {"N":""}`, `{"N":true}`)
	decodesAlike[[]json.Number](t, ` [1,"x"]`, ` [{}]`)
}

// same fails the test if a comparison with encoding/json found a difference.
func same(t testing.TB, difference error) {
	t.Helper()
	if difference != nil {
		t.Fatalf("\n%v", difference)
	}
}

// decodesAlike compares Unmarshal of each text into a zero T.
func decodesAlike[T any](t testing.TB, texts ...string) {
	t.Helper()
	for _, text := range texts {
		same(t, difftest.Unmarshal(difftest.Zero[T](), []byte(text)))
	}
}

// encodesAlike compares Marshal of v by value, by pointer, in a map and in an any.
func encodesAlike[T any](t testing.TB, v T) {
	t.Helper()
	for _, shape := range difftest.Shapes(&v) {
		same(t, difftest.Marshal(shape))
	}
}
