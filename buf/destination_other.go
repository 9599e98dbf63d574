//go:build !unix

package buf

import (
	"io"
	"net/netip"
)

// batchSizeFor returns the largest batch that reaches dst as its records would.
func batchSizeFor(dst io.Writer) int {
	type udpConn interface { // *net.UDPConn, without importing all of net
		WriteToUDPAddrPort([]byte, netip.AddrPort) (int, error)
	}
	if _, ok := dst.(udpConn); ok {
		return unbatched // its reader takes each datagram for one record
	}
	return defaultBatchSize
}

// isOversizedDatagram is never true here, where UDP takes any batch of the default size.
func isOversizedDatagram(error) bool { return false }
