//go:build unix

package buf

import (
	"errors"
	"io"
	"runtime"
	"syscall"
)

// batchSizeFor returns the largest batch that reaches dst as its records would.
func batchSizeFor(dst io.Writer) int {
	size := defaultBatchSize
	conn, ok := dst.(syscall.Conn)
	if !ok {
		return size
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return size
	}
	_ = raw.Control(func(fd uintptr) { // the first write will meet the same error
		if isPipe(int(fd)) {
			size = atomicPipeWrite()
		} else if isDatagramSocket(int(fd)) {
			size = unbatched // its reader takes each datagram for one record
		}
	})
	return size
}

func isPipe(fd int) bool {
	var stat syscall.Stat_t
	return syscall.Fstat(fd, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFIFO
}

// atomicPipeWrite returns PIPE_BUF. A longer write can be cut by another process's.
func atomicPipeWrite() int {
	if runtime.GOOS == "linux" {
		return 4096
	}
	return 512 // the least that POSIX allows, and what macOS and the BSDs have
}

func isDatagramSocket(fd int) bool {
	kind, err := syscall.GetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_TYPE)
	return err == nil && kind != syscall.SOCK_STREAM
}

func isOversizedDatagram(err error) bool { return errors.Is(err, syscall.EMSGSIZE) }
