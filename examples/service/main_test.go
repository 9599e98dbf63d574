package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/briskgo/brisk/examples/internal/server"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
)

// startService returns the service's address, and a function that stops it.
func startService(t *testing.T) (addr string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx, listener, routes()) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

// exchange returns a request whose every byte depends on id, and its reply.
func exchange(id, count int) (request, reply string) {
	exp := strings.Repeat(strconv.Itoa(id)+",", count)
	return fmt.Sprintf(`{"transaction_id": "t%d", "payload": [%s]}`, id, strings.TrimSuffix(exp, ",")),
		fmt.Sprintf(`{"transaction_id":"t%d","exp":"%s"}`, id, exp)
}

func expectReply(t *testing.T, resp *http.Response, err error, want string) {
	if err != nil {
		t.Error(err)
		return
	}
	defer resp.Body.Close()
	if got, err := io.ReadAll(resp.Body); err != nil || string(got) != want {
		t.Errorf("got %.80q, %v; want %.80q", got, err, want)
	}
}

func TestExpand(t *testing.T) {
	addr, _ := startService(t)
	resp, err := http.Post("http://"+addr, "application/json",
		strings.NewReader(`{"transaction_id": "a1", "payload": [0, 1, -20]}`))
	expectReply(t, resp, err, `{"transaction_id":"a1","exp":"0,1,-20,"}`)
}

func TestStopWaitsForRequests(t *testing.T) {
	addr, stop := startService(t)
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request, reply := exchange(1, 3)
	fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(request))
	replies := bufio.NewReader(conn)
	if _, err := http.ReadResponse(replies, nil); err != nil { // the handler is now reading
		t.Fatal(err)
	}

	go stop()
	for { // until the listener has closed
		probe, err := net.Dial("tcp", addr)
		if err != nil {
			break
		}
		probe.Close()
		time.Sleep(time.Millisecond)
	}
	fmt.Fprint(conn, request)
	resp, err := http.ReadResponse(replies, nil)
	expectReply(t, resp, err, reply)
}

func TestMixedLoadKeepsRepliesApartAndFreesMemory(t *testing.T) {
	const clients = 8
	rounds := 60
	if testing.Short() {
		rounds = 10
	}
	addr, _ := startService(t)
	idle := pooltest.SettledHeap()
	var group sync.WaitGroup
	for c := range clients {
		group.Go(func() {
			client := &http.Client{Transport: new(http.Transport)}
			defer client.CloseIdleConnections()
			random := rand.New(rand.NewPCG(uint64(c), 0))
			for round := range rounds {
				request, reply := exchange(c*rounds+round, random.IntN(2<<random.IntN(18)))
				if random.IntN(4) == 0 {
					sendAndLeave(t, addr, request, min(random.IntN(2*len(request)), len(request)))
					continue
				}
				var body io.Reader = strings.NewReader(request)
				if random.IntN(2) == 0 {
					body = io.MultiReader(body) // of unknown length, so chunked
				}
				resp, err := client.Post("http://"+addr, "application/json", body)
				expectReply(t, resp, err, reply)
			}
		})
	}
	group.Wait()

	// The server takes a moment to notice the clients that left.
	for deadline := time.Now().Add(time.Minute); pooltest.SettledHeap() > idle+512<<10; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the heap went from %d to %d bytes", idle, pooltest.SettledHeap())
		}
	}
}

// sendAndLeave sends the first n bytes of request, and does not wait for a reply.
func sendAndLeave(t *testing.T, addr, request string, n int) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		t.Error(err)
		return
	}
	defer conn.Close()
	fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s", len(request), request[:n])
}
