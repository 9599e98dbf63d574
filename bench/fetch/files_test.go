//go:build unix

package fetch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A tool is a downloader's command line.
type tool struct {
	name       string
	linePrefix string // before each URL in its list
	args       func(list, dir string) []string
}

var jobs = strconv.Itoa(concurrency)

var tools = []tool{
	{"brisk", "", func(list, dir string) []string {
		return []string{"fetch", "-q", "-j", jobs, "--per-host", jobs, "-i", list, "-o", dir}
	}},
	{"curl", "url=", func(list, dir string) []string {
		return []string{
			"--no-progress-meter", "--fail", "--parallel", "--parallel-immediate", "--parallel-max", jobs,
			"--remote-name-all", "--output-dir", dir, "--config", list,
		}
	}},
	{"aria2c", "", func(list, dir string) []string {
		return []string{"-q", "-j", jobs, "--file-allocation=none", "-i", list, "-d", dir}
	}},
}

// BenchmarkFiles times whole commands, each run into an empty folder.
func BenchmarkFiles(b *testing.B) { compareTools(b, startServer(b).plain) }

// BenchmarkFilesHTTP2 does the same over TLS, where curl and brisk use HTTP/2.
func BenchmarkFilesHTTP2(b *testing.B) {
	s := startServer(b)
	b.Setenv("SSL_CERT_FILE", s.certificate)
	b.Setenv("CURL_CA_BUNDLE", s.certificate)
	compareTools(b, s.secure)
}

func compareTools(b *testing.B, server string) {
	programs := map[string]string{"brisk": briskProgram(b), "curl": "curl", "aria2c": "aria2c"}
	scratch := b.TempDir()
	for _, l := range loads {
		for _, t := range tools {
			b.Run(l.name+"/"+t.name, func(b *testing.B) {
				program, err := exec.LookPath(programs[t.name])
				if err != nil {
					b.Skip(err)
				}
				t.measure(b, program, l, server, scratch)
			})
		}
	}
}

func (t tool) measure(b *testing.B, program string, l load, server, scratch string) {
	list := filepath.Join(scratch, "list")
	text := t.linePrefix + strings.Join(l.urls(server), "\n"+t.linePrefix) + "\n"
	check(b, os.WriteFile(list, []byte(text), 0o666))
	b.SetBytes(int64(l.count) * int64(l.size))

	download := func() (dir string, cpu time.Duration) {
		dir, err := os.MkdirTemp(scratch, "")
		check(b, err)
		cmd := exec.Command(program, t.args(list, dir)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		return dir, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	// A virtual machine is slow to hand out memory that has lain idle. Without a
	// run that is not timed, the tool that comes first would pay for that.
	dir, _ := download()
	checkAndEmpty(b, dir, l)

	var cpu time.Duration
	for b.Loop() {
		dir, used := download()
		b.StopTimer()
		cpu += used
		checkAndEmpty(b, dir, l)
		b.StartTimer()
	}
	b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// checkAndEmpty checks the files' sizes and frees their space. It does not remove
// them, since ext4 then creates files several times slower for a while.
func checkAndEmpty(b *testing.B, dir string, l load) {
	names, err := filepath.Glob(filepath.Join(dir, "*.bin"))
	check(b, err)
	if len(names) != l.count {
		b.Fatalf("%d files, want %d", len(names), l.count)
	}
	for _, name := range names {
		info, err := os.Stat(name)
		check(b, err)
		if info.Size() != int64(l.size) {
			b.Fatalf("%s has %d bytes, want %d", name, info.Size(), l.size)
		}
		check(b, os.Truncate(name, 0))
	}
}

func briskProgram(b *testing.B) string {
	if path := os.Getenv("BRISK"); path != "" {
		return path
	}
	path := filepath.Join(b.TempDir(), "brisk")
	if out, err := exec.Command("go", "build", "-C", "../..", "-o", path, "./cmd/brisk").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return path
}
