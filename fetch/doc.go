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
// [ErrTooLarge], [ErrStalled] or [ErrNameTaken], to tell causes apart. An error
// of any other type comes last and means that some requests were never read:
// the context ended, or the folder or the options could not be used.
//
// # Tuning
//
// [Options] sets concurrency, retries, limits, headers and the HTTP client. Its
// zero value is ready for use.
package fetch
