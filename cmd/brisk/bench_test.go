package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestBenchCommandLine(t *testing.T) {
	for _, c := range []struct{ args, stdin, want string }{
		{"--time 5ms -", `{"a": [1, "b"]}`, "1 document (15 bytes) as any"},
		{"-", "{\n  \"a\": oops}", "standard input:2:8: not JSON"},
		{"missing.json", "", "missing.json"},
		{"--peers -", "", "--peers needs --type"},
		{"--type Order", "", "--type needs at least one file"},
		{"--time 0s", "", "--time must be positive"},
	} {
		var out strings.Builder
		cmd := newBenchCommand()
		cmd.SilenceUsage = true
		cmd.SetArgs(strings.Fields(c.args))
		cmd.SetIn(strings.NewReader(c.stdin))
		cmd.SetOut(&out)
		cmd.SetErr(io.Discard)
		err := cmd.Execute()
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, c.want) {
			t.Errorf("bench %s: got %q, want %q", c.args, got, c.want)
		}
	}
}
