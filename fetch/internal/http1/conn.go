package http1

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"time"
)

const (
	maxHeaderBytes = 1 << 20

	// readBuffer lets one system call fetch the header and a small body.
	readBuffer = 32 << 10
)

// ErrOverlong ends a body that is followed by bytes that nobody asked for.
var ErrOverlong = errors.New("the server sent more than the length that it stated")

var errNoReply = errors.New("the connection ended without a reply")

// A conn carries one exchange at a time.
type conn struct {
	transport *Transport
	origin    origin
	raw       net.Conn
	limited   io.LimitedReader // bounds the header
	r         *bufio.Reader
	w         *bufio.Writer
	idleSince time.Time
}

func newConn(t *Transport, to origin, raw net.Conn) *conn {
	c := &conn{transport: t, origin: to, raw: raw, limited: io.LimitedReader{R: raw}, w: bufio.NewWriter(raw)}
	c.r = bufio.NewReaderSize(&c.limited, readBuffer)
	return c
}

func (c *conn) close() { c.raw.Close() }

// roundTrip sends req and reads the reply's header. From then on the reply's
// body owns c; after an error c is closed.
func (c *conn) roundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	stop := context.AfterFunc(ctx, c.close)
	resp, err := c.exchange(req)
	if err != nil {
		stop()
		c.close()
		return nil, explain(ctx, err)
	}
	resp.Body = &body{
		conn: c, ctx: ctx, stop: stop, framed: resp.Body, left: resp.ContentLength,
		chunked:  len(resp.TransferEncoding) > 0 && resp.Body != http.NoBody,
		reusable: !resp.Close && !req.Close && resp.StatusCode != http.StatusSwitchingProtocols,
	}
	return resp, nil
}

func (c *conn) exchange(req *http.Request) (*http.Response, error) {
	c.limited.N = maxHeaderBytes
	err := req.Write(c.w)
	if err == nil {
		err = c.w.Flush()
	}
	if err == nil {
		_, err = c.r.Peek(1)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoReply, err)
	}
	for {
		resp, err := http.ReadResponse(c.r, req)
		switch {
		case err != nil && c.limited.N <= 0:
			return nil, fmt.Errorf("the reply's header is longer than %d bytes", maxHeaderBytes)
		case err != nil:
			return nil, err
		case resp.StatusCode/100 != 1 || resp.StatusCode == http.StatusSwitchingProtocols:
			c.limited.N = math.MaxInt64
			return resp, nil
		}
		// An interim reply, such as 103 Early Hints: the real one follows.
	}
}

// unread returns what has been taken from the socket and not yet used.
func (c *conn) unread() []byte {
	if _, ok := c.raw.(*tls.Conn); ok {
		// Past its deadline, a read gives only the records that TLS already has.
		_ = c.raw.SetReadDeadline(time.Unix(1, 0))
		_, _ = c.r.Peek(1)
		_ = c.raw.SetReadDeadline(time.Time{})
	}
	b, _ := c.r.Peek(c.r.Buffered())
	return b
}

// explain blames the context for the errors that come of its closing a connection.
func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// A body gives its connection back at its end, and closes it on any other
// occasion. It is not safe for concurrent use: cancel the request instead.
type body struct {
	conn     *conn
	ctx      context.Context
	stop     func() bool // detaches conn from ctx
	framed   io.Reader   // net/http's reader of the length or the chunks
	left     int64       // negative if the length was not stated
	chunked  bool
	reusable bool
	err      error // set once conn is given up
}

func (b *body) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	switch r := b.conn.r; {
	case b.chunked:
		// Ask for no more than has arrived, or the read would wait for the rest
		// of the chunk. If Peek fails, so will the read.
		_, _ = r.Peek(1)
		p = p[:min(len(p), max(1, r.Buffered()))]
	case b.left > 1 && int64(len(p)) >= b.left && int64(r.Buffered()) < b.left:
		// Large reads bypass the buffer and stop at the stated length. Leaving
		// the last byte to a buffered read brings in whatever follows it.
		p = p[:b.left-1]
	}
	n, err := b.framed.Read(p)
	b.left -= int64(n)
	switch {
	case err == io.EOF:
		b.end()
	case err != nil:
		b.release(explain(b.ctx, err), false)
	}
	return n, b.err
}

func (b *body) end() {
	surplus := b.conn.unread()
	if 2*bytes.Count(surplus, []byte("\r\n")) == len(surplus) { // blank lines may be ignored (RFC 9112, section 9.2)
		b.release(io.EOF, b.reusable && len(surplus) == 0)
	} else {
		b.release(ErrOverlong, false)
	}
}

func (b *body) Close() error {
	if b.err == nil && b.left == 0 {
		b.end()
	} else if b.err == nil {
		b.release(http.ErrBodyReadAfterClose, false)
	}
	return nil
}

func (b *body) release(err error, reuse bool) {
	b.err = err
	if b.stop() && reuse {
		b.conn.transport.putIdle(b.conn)
	} else {
		b.conn.close()
	}
}
