//go:build !linux

package fetch

import "os"

// unnamedFiles is a short cut that only Linux offers.
type unnamedFiles struct{}

func openUnnamedFiles(*os.Root) *unnamedFiles { return nil }

func (*unnamedFiles) close() {}

func (*unnamedFiles) write(string, []byte, bool, func(int64) error) bool { return false }
