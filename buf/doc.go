// Package buf reads input without making garbage, and writes lines without a
// system call for each.
//
// # Reading
//
// [ReadAll] and [ReadFile] read into pooled memory, up to a limit. [AppendAll]
// reads into a slice that the caller keeps.
//
// # Building output
//
// [Get] returns an empty [Buffer] from the same pool.
//
// # Writing lines
//
// A [BatchWriter] turns many small writes, from any number of goroutines, into
// a few large ones.
//
// # Finding use after release
//
// A Buffer's bytes belong to someone else once it is released. Under
//
//	go test -tags briskpoison
//
// released memory is overwritten with 0xDB and never used again, so code that
// keeps such bytes fails every time, not only under load.
package buf
