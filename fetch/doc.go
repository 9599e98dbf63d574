// Package fetch downloads many URLs at once, in bounded memory, and never
// leaves a wrong file behind.
//
// # Downloading to files
//
// [ToFiles] takes a sequence of requests and yields one result for each, in the
// order in which they finish. A file gets its name only when it is complete and
// checked. Running the same requests again fetches only what is missing, and
// continues interrupted files where the server proves them unchanged.
//
// # Keeping files current
//
// With [Options.Refresh], a later run asks the server about each file and replaces
// those that have changed. [Request.Name] and [Options.KeepPaths] give files names
// that last, even where their URLs are signed anew each time.
//
// # Reading one body as a stream
//
// [Open] returns a reader, which can feed a decompressor or a decoder with a body
// of any size. It retries and resumes by itself.
//
// # Downloading to memory
//
// [ToMemory] reads each body into a pooled buffer, which is valid until the
// next turn of the loop. [Result.Keep] holds it for longer. All bodies share
// [Options.MemoryBudget], so a slow loop slows the downloads down.
//
// # Supplying requests
//
// [URLs] makes requests of a few strings; any other iterator will do, even an
// endless one. It runs on a goroutine of its own, and may be up to 65,536
// requests ahead of the results, so that a busy host does not hold up the hosts
// that follow it. An iterator that blocks should also watch the context: once
// the loop has ended it is given a moment to return, and is then left to find
// that out at its next yield.
//
// # Handling failures
//
// A request that has used up its retries yields an [*Error], and the others go
// on. Use [errors.As] with [*StatusError], or [errors.Is] with [ErrChecksum],
// [ErrTooLarge], [ErrStalled], [ErrChanged] or [ErrNameTaken], to tell causes
// apart. An error of any other type comes last and means that some requests were
// never read: the context ended, or the folder or the options could not be used.
// A panic in the iterator or in [Options.Progress] is passed on to the loop.
//
// # Tuning
//
// [Options] sets concurrency, retries, limits, headers and the HTTP client. Its
// zero value is ready for use.
package fetch
