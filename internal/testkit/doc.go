// Package testkit holds, in the packages below it, what only tests and
// benchmarks import: difftest compares brisk with the standard library, pgtest
// runs PostgreSQL, pooltest checks recycled memory, and guard puts data next to
// pages that fault.
package testkit
