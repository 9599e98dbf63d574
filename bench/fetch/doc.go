// Package fetch measures package fetch and "brisk fetch" beside curl, aria2c and
// net/http, against a loopback server that runs in a process of its own.
//
// The command is built on first use, unless BRISK names a binary. Files go under
// TMPDIR.
package fetch
