// Package vet finds the faults and the waste that gather on the hot path of a
// Go service. Its checks are ordinary [analysis.Analyzer] values; "brisk vet"
// and "go vet -vettool=$(which brisk)" run them.
//
// # Finding faults
//
// [Released] follows pooled memory past its release, and [Outlived] a decoded
// value past the end of its arena. [Unflushed] finds output that stays in a
// bufio.Writer, and [NonPointer] JSON decoded into a value that cannot be changed.
//
// # Finding waste
//
// [ReadAll], [MarshalWrite], [BinaryLoop], [SmallWrites] and [MapHint] each
// name a slow pattern and what to write instead. They leave test files alone.
//
// # Rewriting code
//
// A finding carries a suggested fix only if the rewrite keeps the program's
// behaviour exactly. [ImportSwap] rewrites imports of encoding/json, and runs
// only on request.
//
// # Silencing a finding
//
// Generated files are skipped. Elsewhere, write
//
//	//brisk:ignore check[,check] reason
//
// at the end of the line, on the line above it, or in the doc comment of the
// function. With nothing after it, the comment silences every check.
//
// # Building your own checker
//
// Hand [Analyzers] to multichecker, unitchecker or any other analysis driver.
package vet
