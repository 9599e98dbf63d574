package cachedir

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestStoreMendsItsFoldersAndRemovesUnusedOnes(t *testing.T) {
	cache := t.TempDir()
	put := func(text string) string {
		dir, err := Store(cache, map[string][]byte{"a/b.go": []byte(text)}, 0o666)
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	used, unused := put("used"), put("unused")
	longAgo := time.Now().Add(-2 * keepUnused)
	for _, err := range []error{os.Truncate(filepath.Join(used, "a/b.go"), 0), os.Chtimes(used, longAgo, longAgo), os.Chtimes(unused, longAgo, longAgo)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(filepath.Join(put("used"), "a/b.go")); string(text) != "used" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := os.Stat(unused); err == nil {
		t.Error("the unused folder is still there")
	}
}
