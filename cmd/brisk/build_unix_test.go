//go:build unix

package main

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestExecReachesToolsThatCallGo(t *testing.T) {
	p := newShop(t, "")
	p.run("brisk", "exec", "sh", "-c", `go env GOMOD && go -C orders build -o "$0" .. && "$0"`, p.binary("shop")).has(`with space/go.mod$`, switched)
	p.exits(7, "brisk", "exec", "--skip", "./orders", "--skip", "private.invalid/client", "sh", "-c", "go run . && exit 7").has(unswitched)
}

func TestASignalReachesGoItself(t *testing.T) {
	p := newShop(t, "")
	cmd := p.command("brisk", "run", ".", "wait")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) //nolint:errcheck // go leaves the program behind
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "waiting\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("ended with %v, want the signal, as go does", err)
	}
}

func (p *project) script(name, body string) string {
	file := filepath.Join(p.out, name)
	// A shell writes it. If this process did, a parallel test's child could hold it open.
	p.run("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0"`, file, body)
	return file
}

func TestTheUsersOwnToolexecStillRuns(t *testing.T) {
	p := newShop(t, "")
	log := filepath.Join(p.out, "log")
	wrapper := p.script("wrapper", `echo "$TOOLEXEC_IMPORTPATH" >> "$1"; shift; exec "$@"`)
	p.env = []string{"GOFLAGS='-toolexec=" + wrapper + " " + log + "'"}
	p.run("brisk", "run", ".").has(switched)
	if calls, _ := os.ReadFile(log); !strings.Contains(string(calls), "example.com/shop/orders\n") {
		t.Errorf("the wrapper saw only:\n%s", calls)
	}
}

func TestAnUntestedGoIsRefused(t *testing.T) {
	p := newShop(t, "")
	p.env = []string{"BRISK_GO=" + p.script("go", `if [ "$1" = env ]; then go "$@" | sed '/GOVERSION/s/go1[^"]*/go1.99.0/'; else exec go "$@"; fi`)}
	p.exits(1, "brisk", "run", ".").has(`not with go1.99.0.* add --untested-go`)
	if *matrix {
		p.run("brisk", "run", "--untested-go", ".").has(switched)
	}
}
