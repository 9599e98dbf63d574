package json_test

import (
	std "encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/json"
)

func TestEncodingErrorsHaveTheirPlace(t *testing.T) {
	deep := json.RawMessage(strings.Repeat("[", 10000) + strings.Repeat("]", 10000))
	for _, bad := range []any{
		json.RawMessage(""), json.RawMessage(`[1,}`), deep, json.Some(deep[:3]),
		map[any]int{1.5: 1}, map[bool]int{true: 1}, map[float64]int{math.NaN(): 1},
	} {
		v := struct {
			Before []any
			At     map[string]any
		}{[]any{"a \"[\" b\\", map[string]any{}, []any{1, []any{2}}}, map[string]any{"a/b": []any{true, bad}}}
		_, got := json.MarshalIndent(v, `"`, "[ ")
		_, want := std.MarshalIndent(v, `"`, "[ ")
		_, compactGot := json.Marshal(v)
		_, compactWant := std.Marshal(v)
		if _, optional := bad.(json.Optional[json.RawMessage]); optional { // encoding/json wraps its error once more
			if got == nil || compactGot == nil {
				t.Errorf("%T: no error", bad)
			}
		} else if !sameFailure(got, want) || !sameFailure(compactGot, compactWant) {
			t.Errorf("%T: got %.200v and %.200v, want %.200v and %.200v", bad, got, compactGot, want, compactWant)
		}
	}
}

func sameFailure(got, want error) bool {
	ours, _ := errors.AsType[*json.SyntaxError](got)
	theirs, _ := errors.AsType[*json.SyntaxError](want)
	return reflect.TypeOf(got) == reflect.TypeOf(want) && (!behavior.FieldFromInput || fmt.Sprint(got) == fmt.Sprint(want) && reflect.DeepEqual(ours, theirs))
}

func TestBadRawValuesAtTheDepthLimit(t *testing.T) {
	for _, depth := range []int{9999, 10000, 10001} {
		for _, raw := range []string{"[", "[]", "1]", ""} {
			var v any = json.RawMessage(raw)
			for range depth {
				v = []any{v}
			}
			_, got := json.Marshal(v)
			if _, want := std.Marshal(v); !sameFailure(got, want) {
				t.Errorf("%q at depth %d: got %.200v, want %.200v", raw, depth, got, want)
			}
		}
	}
}
