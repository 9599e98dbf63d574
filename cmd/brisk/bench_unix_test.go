//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestBenchCanBeInterruptedWhileItWaitsForInput(t *testing.T) {
	if os.Getenv("BENCH_CHILD") != "" {
		os.Args = []string{"brisk", "bench", "-"}
		main()
		return
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "BENCH_CHILD=1")
	stdin, err := child.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	// More than a pipe holds, so that the command is reading by the time this returns.
	if _, err := stdin.Write([]byte(strings.Repeat(" ", 2<<20))); err != nil {
		t.Error(err)
	}
	// Not SIGINT, which a shell has its background jobs ignore.
	if err := child.Process.Signal(syscall.SIGTERM); err != nil {
		t.Error(err)
	}
	if err := child.Wait(); err == nil || ctx.Err() != nil {
		t.Errorf("the command outlasted the signal: %v", err)
	}
}
