package decode

import (
	"io"

	"github.com/briskgo/brisk/internal/wire"
)

const (
	// RecordLimit is the most bytes that a line or an element may have, unless MaxBytes is set.
	RecordLimit = 64 << 20
	// recordBuffer is the size of the buffer for records until one outgrows it.
	recordBuffer = 64 << 10
)

// A Consumer is told the outcome for each record: nil if it has been decoded
// into the target. It returns the next target, or nil to stop.
type Consumer func(*Problem) (target any)

// A Problem is an error in a stream, with what it takes to explain it. Its
// slices are good until the Consumer returns.
type Problem struct {
	Err error
	// Text is JSON as far as the error, or nil if the input is not to blame. Its
	// first Lead bytes stand in for input that has gone, and the rest starts at Origin.
	Text   []byte
	Lead   int
	Origin wire.Place
	At     int      // in Text, unless the error is one of syntax
	Path   []string // to the value that Text is
}

func (o *Options) recordLimit() int {
	if o.MaxBytes != 0 {
		return min(o.MaxBytes, maxLimit)
	}
	return RecordLimit
}

// Pins reports whether a user's method gets to see the address of what v
// points to, or of a part of it, so that it cannot serve for a second record.
func (e *Engine) Pins(v any) bool {
	pl := e.target(v)
	e.mu.Lock()
	defer e.mu.Unlock()
	pl.survey()
	return pl.pinned
}

// A steadyReader repeats its first error, and makes one of reads that keep giving nothing.
type steadyReader struct {
	r   io.Reader
	err error
}

// Read returns either bytes or an error.
func (s *steadyReader) Read(p []byte) (n int, err error) {
	const patience = 100 // as bufio has
	for tries := 0; s.err == nil; tries++ {
		if tries == patience {
			s.err = io.ErrNoProgress
		} else if n, s.err = s.r.Read(p); n > 0 {
			return n, nil
		}
	}
	return 0, s.err
}
