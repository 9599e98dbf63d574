package difftest

import (
	"bytes"
	std "encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
)

// TestFindsPlantedFaults swaps in libraries that are wrong in one way each.
func TestFindsPlantedFaults(t *testing.T) {
	faults := []struct {
		name     string
		property Property
		plant    func(*library)
	}{
		{"unescaped HTML", Marshals, func(lib *library) {
			lib.marshal = func(v any) ([]byte, error) {
				b, err := std.Marshal(v)
				return bytes.ReplaceAll(b, []byte(`\u0026`), []byte("&")), err
			}
		}},
		{"target cleared first", Unmarshals, func(lib *library) {
			lib.unmarshal = func(data []byte, v any) error {
				reflect.ValueOf(v).Elem().SetZero()
				return std.Unmarshal(data, v)
			}
		}},
		{"error of another type", Unmarshals, func(lib *library) {
			lib.unmarshal = func(data []byte, v any) error {
				if err := std.Unmarshal(data, v); err != nil {
					return errors.New(err.Error())
				}
				return nil
			}
		}},
		{"trailing NUL accepted", Formats, func(lib *library) {
			lib.valid = func(data []byte) bool { return std.Valid(bytes.TrimRight(data, "\x00")) }
		}},
		{"reader's error lost", Decodes, func(lib *library) {
			lib.newDecoder = func(r io.Reader) decoder {
				r.(*scriptReader).End = io.EOF
				return std.NewDecoder(r)
			}
		}},
		{"nothing written", Encodes, func(lib *library) {
			lib.newEncoder = func(io.Writer) encoder { return std.NewEncoder(io.Discard) }
		}},
	}
	defer func(real *library) { brisk = real }(brisk)
	for _, fault := range faults {
		faulty := *oracle
		fault.plant(&faulty)
		brisk = &faulty
		var err error
		for seed := uint64(0); err == nil && seed < 5000; seed++ {
			err = fault.property(NewGen(seed), reflect.TypeFor[[]Base]())
		}
		if err == nil {
			t.Errorf("%s: not found", fault.name)
		} else if len(err.Error()) > 600 {
			t.Errorf("%s: the report was not shrunk:\n%v", fault.name, err)
		}
		t.Logf("%s:\n%v", fault.name, err)
	}
}

// TestDocumentsReachEveryOutcome guards against a generator that drifts into
// making only errors, or none.
func TestDocumentsReachEveryOutcome(t *testing.T) {
	const cases = 2000
	outcomes := map[string]int{}
	for seed := range uint64(cases) {
		g := NewGen(seed)
		typ := g.Type()
		tr := record(oracle, func(lib *library, tr *transcript) {
			tr.add("", describe(lib.unmarshal(g.Document(typ), reflect.New(typ).Interface())))
		})
		outcomes[strings.Fields(tr.notes[0].text)[0]]++
	}
	for outcome, percent := range map[string]int{"no": 40, "*json.SyntaxError": 5, "*json.UnmarshalTypeError": 10} {
		if outcomes[outcome] < cases*percent/100 {
			t.Errorf("fewer than %d%% of outcomes start with %q: %v", percent, outcome, outcomes)
		}
	}
}

func TestDumpTellsValuesApart(t *testing.T) {
	type floats struct{ F float64 }
	seen := map[string]bool{}
	for _, v := range []any{nil, 0, 0.0, floats{}, floats{math.Copysign(0, -1)}, []int(nil), []int{}, new(int), (*int)(nil), []any{1}, []any{1.0}} {
		if seen[Dump(v)] {
			t.Errorf("%#v is dumped as %s, like an earlier value", v, Dump(v))
		}
		seen[Dump(v)] = true
	}
}
