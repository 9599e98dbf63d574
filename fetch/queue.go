package fetch

import (
	"container/list"
	"sync"
	"time"
)

// These bound the jobs that wait in the queue, which take about 350 bytes each
// besides the URL. Only a longer run of requests to busy hosts holds up the rest.
const (
	maxLookahead     = 1 << 16
	maxLookaheadURLs = 16 << 20 // bytes
)

// A queue hands jobs to workers, taking hosts in turn. A job that waits, for its
// host or for a retry, occupies no worker.
type queue struct {
	workers, perHost int

	mu       sync.Mutex
	runnable sync.Cond // workers wait here
	hungry   sync.Cond // the iterator waits here

	hosts      map[string]*host
	ready      list.List            // of *host: those that could start a job now
	sleeping   map[*job]*time.Timer // jobs waiting for a retry
	duplicates map[fileKey]*job     // for each file in progress, the other jobs that want it

	unfinished int // jobs added and not yet done
	active     int // jobs that workers hold
	aside      int // jobs that need nothing more from the network
	urlBytes   int // of the unfinished jobs
	ended      bool
	stopped    bool
}

func newQueue(workers, perHost int) *queue {
	q := &queue{
		workers:    workers,
		perHost:    perHost,
		hosts:      map[string]*host{},
		sleeping:   map[*job]*time.Timer{},
		duplicates: map[fileKey]*job{},
	}
	q.runnable.L, q.hungry.L = &q.mu, &q.mu
	return q
}

// add queues j, waits until another job is wanted, and reports whether one is.
func (q *queue) add(j *job, hostKey string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	h := q.hosts[hostKey]
	if h == nil {
		h = &host{key: hostKey}
		q.hosts[hostKey] = h
	}
	j.host = h
	h.unfinished++
	q.unfinished++
	q.urlBytes += len(j.URL)

	if others, busy := q.duplicates[j.key]; busy {
		j.next, q.duplicates[j.key] = others, j
	} else {
		if j.key != (fileKey{}) {
			q.duplicates[j.key] = nil
		}
		h.pushBack(j)
		q.wake(h)
	}
	for !q.stopped && !q.wantsJobs(1) {
		q.hungry.Wait()
	}
	return !q.stopped
}

// wantsJobs reports whether there is room for n more jobs. The queue keeps a few
// for each worker, and reads further ahead only while a worker has nothing to do.
func (q *queue) wantsJobs(n int) bool {
	room := 3 * q.workers
	if q.active < q.workers && q.ready.Len() == 0 && q.urlBytes < maxLookaheadURLs {
		room = max(room, maxLookahead)
	}
	return q.unfinished-q.active-q.aside+n <= room
}

// next records that done, unless nil, has its result, and waits for a job to
// run. It returns nil at the end of the run. A non-nil refusal is the reason why
// the job's host must not be asked.
func (q *queue) next(done *job) (j *job, refusal error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if done != nil {
		q.vacate(done)
		q.finish(done)
		q.offer(done.host)
	}
	for {
		if q.stopped || q.ended && q.unfinished == 0 {
			q.runnable.Broadcast()
			return nil, nil
		}
		j = q.pop()
		if q.wantsJobs(2 * q.workers) { // in batches, to spare wake-ups
			q.hungry.Signal()
		}
		if j != nil {
			if q.ready.Len() > 0 {
				q.runnable.Signal()
			}
			return j, j.host.refusal
		}
		q.runnable.Wait()
	}
}

// pop starts a job of the host whose turn it is, or returns nil.
func (q *queue) pop() *job {
	for q.ready.Len() > 0 {
		h := q.ready.Remove(q.ready.Front()).(*host)
		h.inReady = false
		if h.paused() { // since it became ready
			continue
		}
		j := h.first
		h.first, j.next = j.next, nil
		h.active++
		q.active++
		q.offer(h)
		return j
	}
	return nil
}

// vacate frees the place that j had among the downloads in progress.
func (q *queue) vacate(j *job) {
	j.host.active--
	q.active--
}

// finish forgets j, and lets the next job for the same file go ahead.
func (q *queue) finish(j *job) {
	j.host.unfinished--
	q.unfinished--
	q.urlBytes -= len(j.URL)
	if other := q.duplicates[j.key]; other != nil {
		q.duplicates[j.key] = other.next
		other.host.pushFront(other)
	} else {
		delete(q.duplicates, j.key)
	}
}

// setAside takes j from its worker. It stays unfinished until finishAside.
func (q *queue) setAside(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.vacate(j)
	q.aside++
	q.offer(j.host)
}

func (q *queue) finishAside(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.aside--
	q.finish(j)
	if q.offer(j.host) || q.ended && q.unfinished == 0 {
		q.runnable.Signal()
	}
}

// offer puts h in line for a worker if it could start a job, and reports whether
// it did. It forgets a host of which there is nothing left to know.
func (q *queue) offer(h *host) bool {
	if h.unfinished == 0 && h.pause == nil {
		delete(q.hosts, h.key)
	}
	if h.inReady || h.first == nil || h.active >= q.perHost || h.paused() {
		return false
	}
	h.inReady = true
	q.ready.PushBack(h)
	return true
}

// wake is offer for callers that are not about to take a job themselves.
func (q *queue) wake(h *host) {
	if q.offer(h) {
		q.runnable.Signal()
	}
}

// retryLater takes j from its worker and runs it again after delay.
func (q *queue) retryLater(j *job, delay time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.vacate(j)
	q.offer(j.host)
	q.sleeping[j] = time.AfterFunc(delay, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.sleeping, j)
		j.host.pushFront(j)
		q.wake(j.host)
	})
}

// pauseHost keeps workers from asking h for a while. Meanwhile its jobs wait,
// or, if refusal is not nil, fail with it.
func (q *queue) pauseHost(h *host, d time.Duration, refusal error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	resumeAt := time.Now().Add(d)
	if h.pause != nil {
		if !resumeAt.After(h.resumeAt) || h.refusal != nil && refusal == nil {
			return
		}
		h.pause.Stop()
	}
	h.resumeAt, h.refusal = resumeAt, refusal
	h.pause = time.AfterFunc(d, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if h.resumeAt.Equal(resumeAt) { // not since extended
			h.pause, h.refusal = nil, nil
			q.wake(h)
		}
	})
}

// endInput tells the queue that no more jobs will be added.
func (q *queue) endInput() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ended = true
	q.runnable.Broadcast()
}

// stop makes add and next return at once, from now on.
func (q *queue) stop() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stopped = true
	q.runnable.Broadcast()
	q.hungry.Broadcast()
}

// abandon stops all timers and returns the jobs that are left, once the workers
// have gone.
func (q *queue) abandon() []*job {
	q.mu.Lock()
	defer q.mu.Unlock()
	left := make([]*job, 0, q.unfinished)
	collect := func(j *job) {
		for ; j != nil; j = j.next {
			left = append(left, j)
		}
	}
	for _, h := range q.hosts {
		if h.pause != nil {
			h.pause.Stop()
		}
		collect(h.first)
	}
	for j, timer := range q.sleeping {
		timer.Stop()
		collect(j)
	}
	for _, j := range q.duplicates {
		collect(j)
	}
	return left
}
