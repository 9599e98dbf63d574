//go:build unix

package http1

import (
	"crypto/tls"
	"errors"
	"net"
	"syscall"
)

const canPoll = true

// isQuiet reports, without waiting, whether c is open and has received nothing.
// If not, c has lost a byte and must be closed.
func isQuiet(c net.Conn) bool {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	socket, err := c.(syscall.Conn).SyscallConn()
	if err != nil {
		return false
	}
	var readErr error
	err = socket.Control(func(fd uintptr) {
		var b [1]byte
		_, readErr = syscall.Read(int(fd), b[:]) // package net's sockets never block
	})
	return err == nil && errors.Is(readErr, syscall.EAGAIN)
}
