//go:build unix

package fetch

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

const (
	serverVariable = "BRISK_BENCH_SERVER"
	concurrency    = 16
	largest        = 72_000_000
)

func TestMain(m *testing.M) {
	if os.Getenv(serverVariable) == "" {
		os.Exit(m.Run())
	}
	serve()
}

// serve answers /SIZE/NAME with SIZE random bytes, until standard input ends.
func serve() {
	data := make([]byte, largest)
	rand.Read(data)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		length, _, _ := strings.Cut(r.URL.Path[1:], "/")
		size, err := strconv.Atoi(length)
		if err != nil || size < 0 || size > largest {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Length", length)
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Etag", `"1"`)
		_, _ = w.Write(data[:size]) // the client notices a failure
	}))
	fmt.Println(server.URL)
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		log.Fatal(err)
	}
}

// startServer runs serve in another process, so that its CPU time is not ours,
// and returns its URL.
func startServer(b *testing.B) string {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), serverVariable+"=1")
	stdin, err := cmd.StdinPipe()
	check(b, err)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() {
		stdin.Close()
		check(b, cmd.Wait())
	})
	url, err := bufio.NewReader(stdout).ReadString('\n')
	check(b, err)
	return strings.TrimSpace(url)
}

// A load is a number of bodies of one size.
type load struct {
	name        string
	count, size int
}

func (l load) urls(server string) []string {
	urls := make([]string, l.count)
	for i := range urls {
		urls[i] = fmt.Sprintf("%s/%d/file-%d.bin", server, l.size, i)
	}
	return urls
}

var loads = []load{
	{"10000x20KB", 10_000, 20_000},
	{"1000x300KB", 1000, 300_000},
	{"20x72MB", 20, largest},
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
