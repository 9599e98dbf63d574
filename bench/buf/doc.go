// Package buf measures brisk's buf package beside io.ReadAll, bytebufferpool and
// unbuffered writes.
package buf
