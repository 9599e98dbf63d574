package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const fetchArgsVariable = "BRISK_TEST_FETCH_ARGS"

// TestFetchProcess is the command itself, for the tests that signal it.
func TestFetchProcess(t *testing.T) {
	args := os.Getenv(fetchArgsVariable)
	if args == "" {
		t.Skip("run by other tests")
	}
	cmd := newFetchCommand()
	cmd.SilenceUsage = true
	cmd.SetArgs(strings.Split(args, "\n"))
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func startFetch(t *testing.T, list string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFetchProcess$")
	cmd.Env = append(os.Environ(), fetchArgsVariable+"="+strings.Join(args, "\n"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(list), &stderr
	if err := cmd.Start(); err != nil {
		t.Skip("cannot start a process:", err) // as under an emulator
	}
	return cmd, &stderr
}

// fetchBody returns the bytes of file n, of up to 200 kB.
func fetchBody(n int) []byte {
	b := make([]byte, n*7919%200_000)
	_, _ = rand.NewChaCha8(sha256.Sum256([]byte{byte(n)})).Read(b)
	return b
}

func serveFetchBody(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.URL.Path[1:])
	w.Header().Set("Etag", `"1"`)
	http.ServeContent(w, r, "f.bin", time.Time{}, bytes.NewReader(fetchBody(n)))
}

// checkFetched checks each finished file, and returns their number and the
// bytes in partial files.
func checkFetched(t *testing.T, dir string) (files int, partial int64) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasSuffix(e.Name(), ".part") {
			partial += info.Size()
		} else if e.Name()[0] != '.' {
			files++
			n, _ := strconv.Atoi(e.Name())
			if got, err := os.ReadFile(filepath.Join(dir, e.Name())); err != nil || n == 0 || !bytes.Equal(got, fetchBody(n)) {
				t.Errorf("%s is wrong: %d bytes, %v", e.Name(), len(got), err)
			}
		}
	}
	return files, partial
}

func TestFetchSurvivesKills(t *testing.T) {
	const files = 200
	var countdown atomic.Int64
	var victim atomic.Pointer[os.Process]
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if countdown.Add(-1) <= 0 && victim.Load() != nil {
			_ = victim.Load().Kill() // it may have gone already
		}
		serveFetchBody(w, r)
	}))
	defer s.Close()
	var list strings.Builder
	for n := range files {
		fmt.Fprintf(&list, "%s/%d\n", s.URL, n+1)
	}
	dir := t.TempDir()
	for kills, have := 0, 0; kills < 8 && have < files-20; kills++ {
		countdown.Store(20)
		cmd, _ := startFetch(t, list.String(), "-i", "-", "-o", dir)
		victim.Store(cmd.Process)
		_ = cmd.Wait()
		have, _ = checkFetched(t, dir)
	}
	cmd, stderr := startFetch(t, list.String(), "-i", "-", "-o", dir)
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	if have, partial := checkFetched(t, dir); have != files || partial != 0 {
		t.Errorf("%d files and %d bytes in parts; %s", have, partial, stderr)
	}
}

// No test can cut the power, so this one watches the system calls.
func TestFetchSyncsInOrder(t *testing.T) {
	if exec.Command("strace", "-o", os.DevNull, "true").Run() != nil {
		t.Skip("needs strace")
	}
	s := httptest.NewServer(http.HandlerFunc(serveFetchBody))
	defer s.Close()
	dir, trace := t.TempDir(), filepath.Join(t.TempDir(), "trace")
	cmd := exec.Command("strace", "-f", "-y", "-o", trace, "-e", "trace=/sync|rename|^link", os.Args[0], "-test.run=^TestFetchProcess$")
	cmd.Env = append(os.Environ(), fetchArgsVariable+"=--sync\n-i\n-\n-o\n"+filepath.Join(dir, "out"))
	cmd.Stdin = strings.NewReader(s.URL + "/1 name=sub/f")
	out, err := cmd.CombinedOutput()
	if bytes.Contains(out, []byte("Exec format error")) {
		t.Skip("cannot start a process under an emulator")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	calls, err := os.ReadFile(trace)
	if err != nil {
		t.Fatal(err)
	}
	synced := func(name string) string { return `fsync\(\d+<[^>]*` + regexp.QuoteMeta(name) + `>` }
	steps := []string{
		synced(".brisk-fetch"), synced(filepath.Base(dir)),
		synced(".part"), synced("journal"), `(link|rename)[^\n]*"f"`, synced("sub"), synced("out"),
	}
	if !regexp.MustCompile("(?s)" + strings.Join(steps, ".*")).Match(calls) {
		t.Errorf("want, in this order, %q; got\n%s", steps, calls)
	}
}

func TestFetchResumesAfterSignal(t *testing.T) {
	const kept = 50_000
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		if signal == os.Interrupt && runtime.GOOS == "windows" {
			continue // cannot be sent
		}
		var requests atomic.Int64
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch nth := requests.Add(1); {
			case nth == 2:
				w.Header().Set("Etag", `"1"`)
				w.Header().Set("Content-Length", strconv.Itoa(len(fetchBody(20))))
				_, _ = w.Write(fetchBody(20)[:kept])
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			case nth > 2 && r.Header.Get("Range") != fmt.Sprintf("bytes=%d-", kept):
				t.Errorf("after %v, %s was asked for with the range %q", signal, r.URL, r.Header.Get("Range"))
			default:
				serveFetchBody(w, r)
			}
		}))
		defer s.Close()
		dir := t.TempDir()
		args := []string{"-j", "1", "-o", dir, s.URL + "/1", s.URL + "/20"}

		cmd, stderr := startFetch(t, "", args...)
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
			files, _ := checkFetched(t, dir)
			journal, _ := os.ReadFile(filepath.Join(dir, ".brisk-fetch", "journal"))
			hasCheckpoint := bytes.Contains(journal, fmt.Appendf(nil, "\t%016x", kept))
			if files == 1 && hasCheckpoint {
				break
			}
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err == nil || signal == os.Interrupt && !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("after %v: %v\n%s", signal, err, stderr)
		}

		cmd, stderr = startFetch(t, "", args...)
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v\n%s", err, stderr)
		}
		if files, partial := checkFetched(t, dir); files != 2 || partial != 0 {
			t.Errorf("after %v: %d files and %d bytes in parts", signal, files, partial)
		}
	}
}
