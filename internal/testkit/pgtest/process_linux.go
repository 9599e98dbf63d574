package pgtest

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// serverAttributes makes the server's processes end with this one, even after
// a panic. PostgreSQL refuses to run as root, so root runs them as nobody, and
// gives that user the files that they need.
func serverAttributes(files ...string) (*syscall.SysProcAttr, error) {
	attributes := &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return attributes, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("finding a user to run PostgreSQL: %w", err)
	}
	uid, _ := strconv.Atoi(nobody.Uid) // always decimal on Linux
	gid, _ := strconv.Atoi(nobody.Gid)
	for _, file := range files {
		if err := os.Chown(file, uid, gid); err != nil {
			return nil, err
		}
	}
	attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return attributes, nil
}
