//go:build unix

package fetch

import "syscall"

// nonBlocking means nothing to a regular file. But without it package os turns
// that mode on and off again for each file, in four system calls.
const nonBlocking = syscall.O_NONBLOCK
