package fetch

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxIdleTime is below the usual time after which a gateway silently forgets
	// a connection.
	maxIdleTime = 30 * time.Second

	// maxHandshakeTime ends the handshakes that net/http carries on with after
	// their requests have been cancelled.
	maxHandshakeTime = time.Minute

	maxHeaderBytes = 1 << 20

	// readBufferSize lets one system call fetch the header and a small body.
	readBufferSize = 32 << 10

	// maxFrameSize spares HTTP/2 the cost of a hand-over for every 16 KiB.
	maxFrameSize = 256 << 10
)

// newTransport returns a transport that is tuned for downloads. All of its
// connections close when ctx ends.
func newTransport(ctx context.Context, opts *Options) *http.Transport {
	maxIdle := max(100, 2*opts.Concurrency)
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		OnProxyConnectResponse: checkTunnel,
		DialContext: func(dialCtx context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialCtx, network, address)
			if err != nil {
				return nil, err
			}
			return watchConn(ctx, conn), nil
		},
		TLSClientConfig:        &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(maxIdle)},
		TLSHandshakeTimeout:    maxHandshakeTime,
		MaxIdleConns:           maxIdle,
		MaxIdleConnsPerHost:    maxIdle,
		IdleConnTimeout:        maxIdleTime,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         readBufferSize,
		ForceAttemptHTTP2:      true,
		HTTP2: &http.HTTP2Config{
			MaxReadFrameSize: maxFrameSize,
			// Ending a stalled request leaves its HTTP/2 connection open. Without
			// pings, every retry would be sent down the same dead connection.
			SendPingTimeout: opts.StallTimeout / 2,
			PingTimeout:     opts.StallTimeout / 2,
		},
	}
}

// streamTransport lets one call of [Open] use the connection of an earlier one.
var streamTransport = sync.OnceValue(func() *http.Transport {
	opts := Options{}.withDefaults()
	return newTransport(context.Background(), &opts)
})

// checkTunnel turns a proxy's refusal into a [StatusError]. The error that
// net/http would make of it cannot be told from a network failure.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
	if resp.StatusCode == http.StatusOK {
		return nil
	}
	return fmt.Errorf("the proxy answered %w", statusError(resp))
}

// A watchedConn notes when it last received anything, for the stall timer.
type watchedConn struct {
	net.Conn
	opened   time.Time
	lastRead atomic.Int64 // a time.Duration since opened
	detach   func() bool
}

// watchConn wraps conn, and closes it when ctx ends.
func watchConn(ctx context.Context, conn net.Conn) *watchedConn {
	detach := context.AfterFunc(ctx, func() { conn.Close() })
	return &watchedConn{Conn: conn, opened: time.Now(), detach: detach}
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.lastRead.Store(int64(time.Since(c.opened)))
	return n, err
}

func (c *watchedConn) Close() error {
	c.detach()
	return c.Conn.Close()
}

// silence returns how long c has received nothing.
func (c *watchedConn) silence() time.Duration {
	return time.Since(c.opened) - time.Duration(c.lastRead.Load())
}
