//go:build unix

package fetch

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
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

// serve answers /SIZE/NAME with SIZE random bytes, until standard input ends. It
// prints its two URLs, and writes its certificate where serverVariable says.
func serve() {
	data := make([]byte, largest)
	rand.Read(data)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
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
	})
	secure := httptest.NewUnstartedServer(handler)
	secure.EnableHTTP2 = true
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // clients drop their spare connections
	secure.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	if err := os.WriteFile(os.Getenv(serverVariable), certificate, 0o666); err != nil {
		log.Fatal(err)
	}
	fmt.Println(httptest.NewServer(handler).URL, secure.URL)
	if _, err := io.Copy(io.Discard, os.Stdin); err != nil {
		log.Fatal(err)
	}
}

// A server is serve, running in another process so that its CPU time is not ours.
type server struct {
	plain, secure string // URLs: for HTTP/1.1, and for HTTP/2 over TLS
	certificate   string // a path
}

func startServer(b *testing.B) server {
	s := server{certificate: filepath.Join(b.TempDir(), "certificate.pem")}
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), serverVariable+"="+s.certificate)
	stdin, err := cmd.StdinPipe()
	check(b, err)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() {
		stdin.Close()
		check(b, cmd.Wait())
	})
	_, err = fmt.Fscanln(stdout, &s.plain, &s.secure)
	check(b, err)
	return s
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
