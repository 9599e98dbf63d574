package compressed

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

var content = strings.Repeat(`{"n":1}`+"\n", 1000)

func compress(t *testing.T) (gz, zst []byte) {
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	if _, err := io.WriteString(w, content); err != nil {
		t.Fatal(err)
	}
	w.Close()
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return gzipped.Bytes(), encoder.EncodeAll([]byte(content), nil)
}

func saveAndRead(t *testing.T, name string, data []byte) (string, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	r, err := Open(path)
	if err != nil {
		return "", err
	}
	defer r.Close()
	got, err := io.ReadAll(r)
	return string(got), err
}

func TestOpen(t *testing.T) {
	gz, zst := compress(t)
	for name, data := range map[string][]byte{"a.jsonl": []byte(content), "a.jsonl.gz": gz, "A.GZ": gz, "a.zst": zst} {
		// Files that were joined with cat are read to the end of the last.
		got, err := saveAndRead(t, name, bytes.Repeat(data, 2))
		if err != nil || got != content+content {
			t.Errorf("%s: got %d bytes and error %v", name, len(got), err)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	gz, zst := compress(t)
	for name, data := range map[string][]byte{
		"cut.gz": gz[:len(gz)-3], "cut.zst": zst[:len(zst)-3], "empty.gz": nil, "empty.zst": nil,
		"plain.gz": []byte(content), "plain.zst": []byte(content),
	} {
		if _, err := saveAndRead(t, name, data); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestLongWindow(t *testing.T) {
	if strconv.IntSize < 64 {
		t.Skip("the window does not fit")
	}
	// A frame with a window of 2^(10+21) bytes, and one raw block (RFC 8878, section 3.1.1).
	const frame = "\x28\xb5\x2f\xfd" + "\x00" + "\xa8" + "\x11\x00\x00" + "{}"
	got, err := saveAndRead(t, "long.zst", []byte(frame))
	if err != nil || got != "{}" {
		t.Errorf("got %q and error %v", got, err)
	}
}
