//go:build !linux

package pgtest

import "syscall"

// serverAttributes leaves the server to run as the current user.
func serverAttributes(...string) (*syscall.SysProcAttr, error) { return nil, nil }
