//go:build !unix

package http1

import "net"

// Only a goroutine can watch an idle connection here, so net/http does the work.
const canPoll = false

func isQuiet(net.Conn) bool { return false }
