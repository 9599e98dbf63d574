// Package slogjson is a faster [slog.JSONHandler] that writes the same bytes.
//
// # Replacing the standard handler
//
// Call [NewHandler] where you called [slog.NewJSONHandler], with the same options:
//
//	slog.SetDefault(slog.New(slogjson.NewHandler(os.Stderr, nil)))
//
// Each record is encoded on the caller's goroutine and passed on in one Write.
//
// # Batching output
//
// A system call for each line costs more than encoding the line. Give NewHandler
// a [buf.BatchWriter] to write many at once. A crash then loses the records of
// the last few milliseconds, but none at [slog.LevelError] or above, nor any
// before such a record.
//
// # Noticing write errors
//
// [slog.Logger] drops its handler's errors. [Handler.OnError] reports them.
//
// # Where the standard handler is at fault
//
// Every line is valid JSON, and ReplaceAttr is always given the true path. Before
// Go 1.28, the standard handler leaves out a comma after a group whose attributes
// were all dropped, and keeps that group's name in the path. Before Go 1.27, it
// writes two values for a time whose year has more than four digits.
package slogjson
