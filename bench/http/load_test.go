package http

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const connections = 8

// BenchmarkLoad serves each handler on loopback to a fixed number of kept-alive
// connections, each with one request in flight. Every reply is checked. The
// clients share the process, so they are as light as they can be.
func BenchmarkLoad(b *testing.B) {
	for _, size := range sizes {
		request, reply := exchange(b, size.integers)
		message := fmt.Appendf(nil, "POST / HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(request), request)
		for _, service := range services {
			b.Run("size="+size.name+"/lib="+service.name, func(b *testing.B) {
				server := httptest.NewServer(service.handler)
				defer server.Close()
				load(b, server.Listener.Addr().String(), message, reply)
			})
		}
	}
}

func load(b *testing.B, addr string, message, reply []byte) {
	latencies := make([]time.Duration, b.N)
	var taken atomic.Int64
	var group sync.WaitGroup
	b.ResetTimer()
	for range connections {
		group.Go(func() {
			conn, err := net.Dial("tcp", addr)
			if err != nil {
				b.Error(err)
				return
			}
			defer conn.Close()
			c := client{conn: conn, replies: bufio.NewReader(conn)}
			for i := taken.Add(1) - 1; i < int64(b.N); i = taken.Add(1) - 1 {
				start := time.Now()
				if err := c.roundTrip(message, reply); err != nil {
					b.Error(err)
					return
				}
				latencies[i] = time.Since(start)
			}
		})
	}
	group.Wait()
	b.StopTimer()
	slices.Sort(latencies)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "req/s")
	b.ReportMetric(latencies[b.N*99/100].Seconds()*1000, "p99-ms")
}

type client struct {
	conn    net.Conn
	replies *bufio.Reader
	body    bytes.Buffer
}

func (c *client) roundTrip(message, want []byte) error {
	if _, err := c.conn.Write(message); err != nil {
		return err
	}
	resp, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	c.body.Reset()
	if _, err := c.body.ReadFrom(resp.Body); err != nil {
		return err
	}
	if !bytes.Equal(c.body.Bytes(), want) {
		return fmt.Errorf("got %s %.80s", resp.Status, c.body.Bytes())
	}
	return nil
}
