package fetch

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// A sink is where bodies go: files or memory.
type sink interface {
	// admit checks a job before it is queued. Calls come in the order of the
	// requests.
	admit(j *job, u *url.URL) error

	// attempt tries once to carry out a job.
	attempt(w *worker, j *job) (Result, storeFunc, error)

	// retire is called once an admitted job has its result.
	retire(j *job, succeeded bool)
}

// A storeFunc, unless nil, is the rest of a successful attempt: the body has
// arrived, and has yet to be written. It may run on any goroutine.
type storeFunc func() (Result, error)

// maxBacklog bounds the bodies that wait to be written.
const maxBacklog = 64

// iteratorGrace is how long the end of a run waits for the caller's iterator to
// return. Waiting for ever would hang a crawler whose loop feeds the iterator.
const iteratorGrace = 250 * time.Millisecond

// A runner moves jobs from the caller's iterator, through the queue and the
// workers, to the caller's loop.
type runner struct {
	ctx      context.Context
	cancel   context.CancelFunc
	opts     *Options
	sink     sink
	queue    *queue
	backlog  chan func()
	outcomes chan outcome

	intake   sync.Mutex          // held while a request is being taken in
	finished atomic.Bool         // the iterator ran to its end
	panicked atomic.Pointer[any] // the first panic of the iterator or of Options.Progress
}

func run(ctx context.Context, requests iter.Seq[Request], opts *Options, s sink, yield func(Result, error) bool) {
	if err := checkHeader(opts.Header); err != nil {
		yield(Result{}, err)
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	r := &runner{
		ctx:      ctx,
		cancel:   cancel,
		opts:     opts,
		sink:     s,
		queue:    newQueue(opts.Concurrency, opts.PerHost),
		backlog:  make(chan func(), maxBacklog),
		outcomes: make(chan outcome, opts.Concurrency),
	}
	if progress := opts.Progress; progress != nil {
		opts.Progress = func(p Progress) {
			defer r.catchPanic()
			progress(p)
		}
	}
	context.AfterFunc(ctx, r.queue.stop)

	fed := make(chan struct{})
	go func() {
		defer close(fed)
		r.feed(requests)
	}()
	go r.supervise()

	defer func() { // also when the loop body panics
		cancel()
		for o := range r.outcomes {
			o.result.lease.drop()
		}
		select {
		case <-fed:
		case <-time.After(iteratorGrace):
		}
		if value := r.panicked.Load(); value != nil {
			panic(*value)
		}
	}()
	for o := range r.outcomes {
		more := r.panicked.Load() == nil && yield(o.result, o.err)
		o.result.lease.drop()
		if !more {
			return
		}
	}
	if !r.finished.Load() && r.panicked.Load() == nil {
		yield(Result{}, fmt.Errorf("stopped before the last request: %w", context.Cause(ctx)))
	}
}

// catchPanic is deferred around the caller's code on our goroutines. It ends the
// run, which then panics on the caller's goroutine, where that can be recovered.
func (r *runner) catchPanic() {
	if value := recover(); value != nil {
		first := value // so that only a panic allocates
		r.panicked.CompareAndSwap(nil, &first)
		r.cancel()
	}
}

// feed takes in requests as fast as the queue wants them.
func (r *runner) feed(requests iter.Seq[Request]) {
	defer r.queue.endInput()
	defer r.catchPanic()
	for req := range requests {
		if !r.take(req) {
			return
		}
	}
	r.finished.Store(r.ctx.Err() == nil)
}

// take queues or fails one request, and reports whether to go on.
func (r *runner) take(req Request) bool {
	r.intake.Lock()
	defer r.intake.Unlock()
	if r.ctx.Err() != nil {
		return false
	}
	j := &job{Request: req}
	u, err := req.parse()
	if err == nil {
		err = r.sink.admit(j, u)
	}
	if err != nil {
		r.outcomes <- j.outcome(Result{}, err)
		return true
	}
	return r.queue.add(j, hostKey(u))
}

// supervise runs the workers, fails the jobs that they leave, and closes
// r.outcomes.
func (r *runner) supervise() {
	transport := newTransport(r.ctx, r.opts)
	defer transport.CloseIdleConnections() // which also ends the dials in progress

	var workers, writer sync.WaitGroup
	writer.Go(func() {
		for write := range r.backlog {
			write()
		}
	})
	for range r.opts.Concurrency {
		workers.Go(func() { r.work(newWorker(r.ctx, r.opts, transport)) })
	}
	workers.Wait()
	close(r.backlog)
	writer.Wait()

	// Either the iterator has returned or the context has ended, so nothing is
	// taken in after this.
	r.intake.Lock()
	defer r.intake.Unlock()
	for _, j := range r.queue.abandon() {
		r.outcomes <- j.outcome(Result{}, context.Cause(r.ctx))
	}
	close(r.outcomes)
}

func (r *runner) work(w *worker) {
	defer w.close()
	var done *job
	for {
		j, refusal := r.queue.next(done)
		if j == nil {
			return
		}
		done = nil
		w.refusal = refusal
		res, store, err := r.sink.attempt(w, j)
		if err != nil && r.ctx.Err() != nil {
			err = context.Cause(r.ctx)
		}
		if store != nil {
			r.storeSoon(j, store)
			continue
		}
		if err != nil && refusal == nil {
			plan := j.planRetry(err, r.opts)
			if plan.hostPause > 0 {
				r.queue.pauseHost(j.host, plan.hostPause, plan.hostRefusal)
			}
			if plan.retry {
				r.queue.retryLater(j, plan.delay)
				continue
			}
		}
		r.deliver(j, res, err)
		done = j
	}
}

// storeSoon leaves a body to the writer, or writes it if the writer is behind.
// Files in one folder are named one at a time, so workers that each wrote their
// own would mostly wait for one another.
func (r *runner) storeSoon(j *job, store storeFunc) {
	r.queue.setAside(j)
	write := func() {
		res, err := store()
		r.deliver(j, res, err)
		r.queue.finishAside(j)
	}
	select {
	case r.backlog <- write:
	default:
		write()
	}
}

func (r *runner) deliver(j *job, res Result, err error) {
	if err == nil {
		j.host.successes.Add(1)
	}
	r.sink.retire(j, err == nil)
	r.outcomes <- j.outcome(res, err)
}
