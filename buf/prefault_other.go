//go:build !linux

package buf

func prefault([]byte) {}
