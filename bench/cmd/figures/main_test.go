package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const sample = `goos: linux
BenchmarkGet/small/brisk-2   	 100	      95.25 ns/op	 1200.5 MB/s
BenchmarkGet/small/peer-2    	 100	    5000 ns/op	   23 MB/s
BenchmarkGet/small/peer-2    	 100	    1000 ns/op	  114 MB/s
BenchmarkGet/small/peer-2    	 100	    1900 ns/op	   60.25 MB/s
BenchmarkGet/large/brisk-2   	 100	 2500000 ns/op	  800 MB/s
--- SKIP: BenchmarkGet/large/peer
BenchmarkOnce-2              	   1	       3.000 MB-peak
PASS
`

func TestTables(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	got := strings.Join(tabulate(medians(parseResults(sample)), "ns/op"), "\n")
	want := "| `Get`, time | brisk | peer |\n|---|--:|--:|\n| small | 95.2 ns | 1.9 µs |\n| large | 2.5 ms |  |\n\n" +
		"| `Once` | MB-peak |\n|---|--:|\n|  | 3 |\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestWritesOnlyItsBlocks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	page := func(a string) string {
		return "# Title\n" + block("a", a) + "\ntext\n" + block("a-rows", "kept") + "\n"
	}
	if err := os.WriteFile(path, []byte(page("old")), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := writeBlocks(path, blocks{"a": "new"}); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != page("new") {
		t.Errorf("got\n%s", got)
	}

	unclosed := strings.Replace(page("old"), blockEnd, "", 1)
	if err := os.WriteFile(path, []byte(unclosed), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := writeBlocks(path, blocks{"a": "new"}); err == nil {
		t.Error("a block without an end swallowed the next")
	}
}

func TestUnknownPart(t *testing.T) {
	if _, err := choose([]string{"json", "typo"}); err == nil || !strings.Contains(err.Error(), "typo") {
		t.Errorf("got %v", err)
	}
}
