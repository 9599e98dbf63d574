package fetch

import (
	"math"
	"net/http"
	"time"
)

// Options tunes a run. A field left at zero takes its default.
type Options struct {
	// Concurrency bounds the downloads in progress. The default is 32.
	Concurrency int

	// PerHost bounds the downloads in progress whose URLs share a host and
	// port. The default is 8, or one less than Concurrency if that is smaller.
	PerHost int

	// Retries is how often a request is repeated after a failure that may pass.
	// The count starts again when a resumable file gets further than before.
	// The default is 4; a negative number means none.
	Retries int

	// RetryDelay is the wait before the first retry. Waits double from there,
	// up to half a minute, and each varies at random by up to half. The default
	// is half a second.
	RetryDelay time.Duration

	// MaxRetryAfter is the longest wait that a server may ask for. If it asks
	// for more, its requests fail until that time has passed. The default is
	// five minutes.
	MaxRetryAfter time.Duration

	// StallTimeout ends an attempt that has waited this long for the server
	// without receiving anything. The default is 30 seconds.
	StallTimeout time.Duration

	// MaxSize is the largest body allowed, in bytes. By default files have no
	// limit, and bodies in memory have that of MemoryBudget.
	MaxSize int64

	// MemoryBudget bounds the bytes of all the buffers that [ToMemory] is
	// filling or has handed out, but not those that await the garbage collector.
	// The default is 256 MiB.
	MemoryBudget int64

	// Refresh makes [ToFiles] ask the server about each file that it already has,
	// and replace the file, in one step, if it has changed. A file that has the
	// digest of [Request.SHA256] needs no asking.
	Refresh bool

	// KeepPaths makes [ToFiles] name a file after its URL's whole path, not only
	// the last segment. [Request.Name] comes first.
	KeepPaths bool

	// Sync flushes each file, its folder and the folder's record to the disk before
	// the result is reported, and partial files every few seconds. That guards
	// against a power cut; a crash or kill of the program needs no such guard.
	Sync bool

	// Header is sent with every request. Except for User-Agent and Accept, it
	// does not follow a redirect to another scheme, host or port. Unlike
	// [Request.Header], it may change between runs, and the files stay the same,
	// unless the change is in Host or a field whose name starts with Accept.
	Header http.Header

	// Client makes the requests. If it or its Transport is nil, one that is
	// tuned for downloads is used, with HTTP/2 and the proxy variables. Give a
	// transport of your own a MaxIdleConnsPerHost of at least PerHost, and
	// leave Client.Timeout at zero, since it also cuts healthy downloads.
	Client *http.Client

	// Progress, if set, is called when a reply starts and as its bytes arrive,
	// from many goroutines at once.
	Progress func(Progress)
}

// Progress tells how far one download has come.
type Progress struct {
	ID   int   // the request's
	New  int64 // bytes received since the last call
	Have int64 // bytes of the body so far; falls if it has to start again
	Size int64 // bytes of the whole body, or -1 if unknown
}

func (o Options) withDefaults() Options {
	setDefault(&o.Concurrency, 32)
	setDefault(&o.PerHost, max(1, min(8, o.Concurrency-1)))
	setDefault(&o.RetryDelay, 500*time.Millisecond)
	setDefault(&o.MaxRetryAfter, 5*time.Minute)
	setDefault(&o.StallTimeout, 30*time.Second)
	setDefault(&o.MaxSize, math.MaxInt64)
	setDefault(&o.MemoryBudget, 256<<20)
	o.MemoryBudget = min(o.MemoryBudget, math.MaxInt/2) // so that rounding a buffer up cannot overflow
	if o.Retries == 0 {
		o.Retries = 4
	}
	return o
}

func setDefault[T ~int | ~int64](field *T, value T) {
	if *field <= 0 {
		*field = value
	}
}
