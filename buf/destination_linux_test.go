package buf_test

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/briskgo/brisk/buf"
)

func TestEveryRecordArrivesOverUDP(t *testing.T) {
	line := strings.Repeat("x", 4095) + "\n"
	const lines = 20 // more than a datagram holds, and less than the collector's buffer
	for _, hidden := range []bool{false, true} {
		collector, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		check(t, err)
		defer collector.Close()
		check(t, collector.SetReadBuffer(1<<20))
		check(t, collector.SetReadDeadline(time.Now().Add(time.Minute)))
		conn, err := net.Dial("udp", collector.LocalAddr().String())
		check(t, err)
		defer conn.Close()

		dst := io.Writer(conn)
		if hidden {
			dst = io.MultiWriter(conn)
		}
		w := buf.NewBatchWriter(dst, buf.BatchDelay(time.Hour))
		for range lines {
			write(t, w, line)
		}
		check(t, w.Close())

		packet := make([]byte, 64<<10)
		for got := 0; got < lines*len(line); {
			n, err := collector.Read(packet)
			check(t, err)
			if n%len(line) != 0 || !hidden && n != len(line) {
				t.Fatalf("hidden socket: %v; a datagram of %d bytes", hidden, n)
			}
			got += n
		}
	}
}

func TestBatchingEndsWhenADatagramIsRefused(t *testing.T) {
	d := &disk{space: 1000}
	w := buf.NewBatchWriter(writerFunc(func(p []byte) (int, error) {
		if len(p) > 3 {
			return 0, os.NewSyscallError("write", syscall.EMSGSIZE)
		}
		return d.Write(p)
	}), buf.BatchDelay(time.Hour))
	write(t, w, "aa", "bb")
	if err := w.Flush(); !errors.Is(err, syscall.EMSGSIZE) {
		t.Errorf("Flush = %v", err)
	}
	write(t, w, "cc", "dd")
	check(t, w.Close())
	if got := strings.Join(d.writes, " "); got != "cc dd" {
		t.Errorf("wrote %q", got)
	}
}

// A watchedPipe notes the longest write.
type watchedPipe struct {
	*os.File
	longest int
}

func (p *watchedPipe) Write(b []byte) (int, error) {
	p.longest = max(p.longest, len(b))
	return len(b), nil
}

func TestWritesToAPipeStayWhole(t *testing.T) {
	r, file, err := os.Pipe()
	check(t, err)
	defer r.Close()
	defer file.Close()
	pipe := &watchedPipe{File: file}
	w := buf.NewBatchWriter(pipe, buf.BatchDelay(time.Hour))
	for range 1000 {
		write(t, w, "sixteen bytes..\n")
	}
	check(t, w.Close())
	if pipe.longest != 4096 {
		t.Errorf("the longest write had %d bytes", pipe.longest)
	}
}
