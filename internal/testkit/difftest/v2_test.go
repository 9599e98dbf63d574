//go:build go1.27 && goexperiment.jsonv2

package difftest

import (
	"bytes"
	stdv2 "encoding/json/v2"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestFindsPlantedFaultsV2(t *testing.T) {
	faults := []struct {
		name     string
		property Property
		plant    func(*libraryV2)
	}{
		{"options dropped", MarshalsV2, func(lib *libraryV2) {
			lib.marshal = func(v any, _ ...stdv2.Options) ([]byte, error) { return stdv2.Marshal(v) }
		}},
		{"member changed in a map", MarshalsV2, func(lib *libraryV2) {
			lib.marshal = func(v any, options ...stdv2.Options) ([]byte, error) {
				out, err := stdv2.Marshal(v, options...)
				return bytes.Replace(out, []byte(`},"`), []byte(`},"x`), 1), err
			}
		}},
		{"offset moved", UnmarshalsV2, func(lib *libraryV2) {
			lib.unmarshal = func(data []byte, v any, options ...stdv2.Options) error {
				err := stdv2.Unmarshal(data, v, options...)
				if semantic, ok := errors.AsType[*stdv2.SemanticError](err); ok {
					semantic.ByteOffset++
				}
				return err
			}
		}},
	}
	defer func(real *libraryV2) { briskV2 = real }(briskV2)
	for _, fault := range faults {
		faulty := *oracleV2
		fault.plant(&faulty)
		briskV2 = &faulty
		var err error
		for seed := uint64(0); err == nil && seed < 5000; seed++ {
			err = fault.property(NewGen(seed), reflect.TypeFor[map[string]Base]())
		}
		if err == nil {
			t.Errorf("%s: not found", fault.name)
		}
		t.Logf("%s:\n%v", fault.name, err)
	}
}

// TestCasesReachEveryOutcomeV2 guards against generators that make only what version 2 refuses.
func TestCasesReachEveryOutcomeV2(t *testing.T) {
	const cases = 2000
	outcomes := map[string]int{}
	for seed := range uint64(cases) {
		typ, g := NewGen(seed).TypeV2(), NewGen(cases+seed)
		options := g.StartV2(typ).of(oracleV2)
		record(oracleV2, func(lib *libraryV2, _ *transcript) {
			_, err := lib.marshal(g.Value(typ).Interface(), options...)
			outcomes["marshal: "+strings.Fields(describe(err))[0]]++
			err = lib.unmarshal(g.Document(typ), reflect.New(typ).Interface(), options...)
			outcomes["unmarshal: "+strings.Fields(describe(err))[0]]++
		})
	}
	t.Log(outcomes)
	for outcome, percent := range map[string]int{
		"marshal: no": 60, "marshal: *json.SemanticError": 5,
		"unmarshal: no": 40, "unmarshal: *json.SemanticError": 10, "unmarshal: *jsontext.SyntacticError": 5,
	} {
		if outcomes[outcome] < cases*percent/100 {
			t.Errorf("fewer than %d%% of outcomes start with %q", percent, outcome)
		}
	}
}

func TestSortMembers(t *testing.T) {
	got := string(sortMembers([]byte(`[{ "b":{"y":"}","x":{}}, "a":"\"{" },2]`)))
	if want := `[{ "a":"\"{", "b":{"x":{},"y":"}"} },2]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
