package json_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// The search for duplicates hashes with a random seed, which must not show.
func TestFirstDuplicateKeyIsNamed(t *testing.T) {
	codec := json.New(json.DisallowDuplicateKeys())
	for range 50 {
		err := codec.Unmarshal([]byte(`{"a":1,"b":1,"c":1,"b":2,"c":2,"a":2}`), new(any))
		if !errors.Is(err, json.ErrDuplicateKey) || !strings.Contains(err.Error(), `"b"`) {
			t.Fatal(err)
		}
	}
}
