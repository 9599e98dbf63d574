package fetch

import (
	"sync/atomic"
	"time"
)

// A host is the line of jobs for one host and port.
type host struct {
	key         string
	first, last *job
	unfinished  int
	active      int
	inReady     bool

	// While pause runs, jobs wait; or, if refusal is set, fail with it.
	pause    *time.Timer
	resumeAt time.Time
	refusal  error

	successes atomic.Uint32
}

func (h *host) paused() bool { return h.pause != nil && h.refusal == nil }

func (h *host) pushBack(j *job) {
	if h.first == nil {
		h.first = j
	} else {
		h.last.next = j
	}
	h.last = j
}

func (h *host) pushFront(j *job) {
	if h.first == nil {
		h.last = j
	}
	h.first, j.next = j, h.first
}
