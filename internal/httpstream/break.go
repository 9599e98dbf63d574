package httpstream

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"
)

// longAgo is a deadline that has passed.
var longAgo = time.Unix(1, 0)

// breakTransfer makes the connection, or the HTTP/2 stream, useless.
func breakTransfer(w http.ResponseWriter) {
	// Wrappers may refuse what the server's own writer allows: gin's does not
	// hijack once the body has begun.
	control := http.NewResponseController(innermost(w))
	conn, _, err := control.Hijack()
	if err == nil {
		sever(conn)
		return
	}
	err = control.SetWriteDeadline(longAgo) // that resets an HTTP/2 stream
	if err != nil {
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
