// Package abort ends an HTTP response so that the client sees it fail.
package abort

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"
)

// Transfer breaks off a response whose status has been written, so that the
// client cannot take the part sent for the whole. It does not return: it panics
// with [http.ErrAbortHandler], which net/http handles quietly.
//
// The panic alone is not enough, because middleware such as gin's Recovery
// swallows it and lets the server end the body in good order. So the connection,
// or the HTTP/2 stream, is made useless first.
func Transfer(w http.ResponseWriter) {
	Break(w)
	panic(http.ErrAbortHandler)
}

// Break is [Transfer] without the panic, for a caller that is already panicking.
func Break(w http.ResponseWriter) {
	// Wrappers may refuse what the server's own writer allows: gin's does not
	// hijack once the body has begun.
	control := http.NewResponseController(innermost(w))
	if conn, _, err := control.Hijack(); err == nil {
		sever(conn)
	} else if control.SetWriteDeadline(time.Unix(1, 0)) != nil { // that resets an HTTP/2 stream
		_, _ = io.WriteString(w, spoiler) // a failure breaks the transfer just as well
	}
}

// spoiler ends a response whose connection is hidden by a wrapper. It is not
// JSON, so a list of lines cannot pass for complete even if the panic is swallowed.
const spoiler = "\n!the response failed here\n"

func innermost(w http.ResponseWriter) http.ResponseWriter {
	for {
		wrapper, ok := w.(interface{ Unwrap() http.ResponseWriter })
		if !ok {
			return w
		}
		w = wrapper.Unwrap()
	}
}

// sever resets conn. An orderly close would look like the end of the body to an
// HTTP/1.0 client, which many proxies are.
func sever(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // closing is the best that is left
	}
	conn.Close()
}
