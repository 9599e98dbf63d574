//go:build !linux

package fetch

import "os"

// A nativeFolder offers short cuts on Linux, and declines them here.
type nativeFolder struct{}

func openNative(*os.Root) *nativeFolder { return nil }

func (*nativeFolder) close() {}

func (*nativeFolder) renameNew(part, name string) bool { return false }

func (*nativeFolder) writeNew(string, []byte, bool, func(int64) error) bool { return false }
