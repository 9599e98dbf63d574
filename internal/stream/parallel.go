package stream

import (
	"errors"
	"io"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/briskgo/brisk/internal/text"
)

const (
	// batchesPerWorker lets the workers go on while the loop is busy or not scheduled.
	batchesPerWorker = 4

	// maxBytesAhead stops the reading while the batches that wait are this large together.
	maxBytesAhead = 64 << 20

	// keptBatchSize is the largest batch whose records may stay in memory until the
	// next ones overwrite them.
	keptBatchSize = 1 << 20

	// readerPolls is how often a worker looks for the reader before it sleeps: some 20 µs.
	readerPolls = 200

	// readPatience is how long a loop that has stopped waits for a Read that is under
	// way. A file or decompressor, which must not be closed during one, is done by
	// then. A silent connection may never be, and closing it ends the Read.
	readPatience = 250 * time.Millisecond
)

// A pipeline decodes lines on several goroutines.
//
// Each worker takes its turn at the reader, queues the chunk that it got as a batch,
// and decodes it while its bytes are still in that core's cache. The caller's
// goroutine takes the batches in the order of the queue, and yields their records.
type pipeline[T any] struct {
	config Config

	// reader holds the LineReader while no worker has it. Only the one that has it
	// adds to the queue. After an error or a panic it is not put back.
	reader chan *text.LineReader

	idle       chan *batch[T]
	queue      chan *batch[T] // has room for all batches
	bytesAhead atomic.Int64   // the sizes of the batches that are not idle
	recycled   chan struct{}  // signals that bytesAhead has fallen

	stop     chan struct{} // closed when the loop has ended
	decoding sync.RWMutex  // held for reading while users' methods may run
}

// A batch is a chunk of lines on its way through a pipeline.
type batch[T any] struct {
	chunk   text.Chunk
	size    int64         // of the chunk and its records
	records []T           // one for each line that is not blank
	errs    map[int]error // by the index in records
	memory  recordMemory
	done    chan struct{} // gets a signal once a worker has finished

	isLast bool
	err    error // to yield after the records of the last batch

	// A user's method or reader has not returned, after the records so far.
	interrupted bool
	panicValue  any // nil if it has called runtime.Goexit
}

func (b *batch[T]) noteError(index int, err error) {
	if b.errs == nil {
		b.errs = map[int]error{}
	}
	b.errs[index] = err
}

func parallelLines[T any](c Config, r io.Reader, yield func(T, error) bool) bool {
	batches := c.Workers * batchesPerWorker
	p := &pipeline[T]{
		config:   c,
		reader:   make(chan *text.LineReader, 1),
		idle:     make(chan *batch[T], batches),
		queue:    make(chan *batch[T], batches),
		recycled: make(chan struct{}, 1),
		stop:     make(chan struct{}),
	}
	lines := text.NewLineReader(stoppableReader{r, p.stop}, c.lineOptions())
	p.reader <- lines
	for range batches {
		p.idle <- &batch[T]{done: make(chan struct{}, 1)}
	}

	finished := make(chan struct{})
	go func() {
		p.runWorkers()
		lines.Close()
		close(finished)
	}()
	defer p.shutDown(finished)
	return p.yieldAll(yield)
}

// yieldAll runs on the caller's goroutine.
func (p *pipeline[T]) yieldAll(yield func(T, error) bool) bool {
	var fragments text.FragmentFilter
	for {
		b := <-p.queue
		<-b.done
		switch {
		case !p.yieldBatch(b, &fragments, yield):
			return false
		case b.interrupted && b.panicValue == nil:
			runtime.Goexit()
		case b.interrupted:
			panic(b.panicValue)
		case b.isLast:
			return yieldEnd(b.err, yield)
		}
		p.recycle(b)
	}
}

func (p *pipeline[T]) yieldBatch(b *batch[T], fragments *text.FragmentFilter, yield func(T, error) bool) bool {
	allGood := b.errs == nil && !fragments.InValue()
	for n := range b.records {
		var err error
		if !allGood { // only then are the lines split again
			err = p.config.filter(fragments, b.chunk.Next(), b.errs[n])
		}
		if !yieldRecord(&b.records[n], err, yield) {
			return false
		}
	}
	return true
}

func (p *pipeline[T]) recycle(b *batch[T]) {
	b.chunk.Release()
	b.errs = nil
	if b.size > keptBatchSize {
		b.records, b.memory = nil, recordMemory{}
	}
	p.bytesAhead.Add(-b.size)
	select {
	case p.recycled <- struct{}{}:
	default:
	}
	p.idle <- b
}

// shutDown stops the workers. Once it returns, no user's method runs, and no Read starts.
func (p *pipeline[T]) shutDown(finished <-chan struct{}) {
	close(p.stop)
	p.decoding.Lock()
	defer p.decoding.Unlock()
	select {
	case <-finished:
	case <-time.After(readPatience):
	}
}

func (p *pipeline[T]) runWorkers() {
	var workers sync.WaitGroup
	for range p.config.Workers {
		workers.Go(p.work)
	}
	workers.Wait()
}

func (p *pipeline[T]) work() {
	var target target[T]
	for {
		select {
		case <-p.stop:
			return
		case b := <-p.idle:
			if !p.process(b, &target) {
				return
			}
			// With a worker on each core, the loop would run only once all batches are
			// full and the workers have stopped. Waking a core takes as long as a batch.
			runtime.Gosched()
		}
	}
}

// process fills a batch, and reports whether there may be more to do.
func (p *pipeline[T]) process(b *batch[T], target *target[T]) (more bool) {
	b.interrupted = true
	defer func() {
		b.panicValue = recover()
		b.done <- struct{}{}
	}()
	more = p.read(b) && p.decode(b, target)
	b.interrupted = false
	return more
}

// read puts the next chunk in b and queues that. It reports false if there is none.
func (p *pipeline[T]) read(b *batch[T]) bool {
	lines := p.awaitReader()
	if lines == nil || !p.awaitRoom() {
		return false
	}
	b.records = b.records[:0]
	p.queue <- b

	linesBefore := lines.Count()
	if _, err := lines.NextChunk(); err != nil {
		b.isLast = true
		b.err = p.config.endOfLines(err, lines)
		return false
	}
	b.chunk = lines.Detach()
	recordSize := int64(reflect.TypeFor[T]().Size()) //nolint:gosec // no type is that large
	b.size = int64(b.chunk.Size()) + int64(lines.Count()-linesBefore)*recordSize
	p.bytesAhead.Add(b.size)
	p.reader <- lines
	return true
}

// awaitReader takes the LineReader. It returns nil if the loop ends first.
func (p *pipeline[T]) awaitReader() *text.LineReader {
	// Another worker's read of a file is over sooner than this core could sleep and wake.
	for tries := 0; tries < readerPolls && len(p.reader) == 0; tries++ {
		runtime.Gosched()
	}
	select {
	case lines := <-p.reader:
		return lines
	case <-p.stop:
		return nil
	}
}

// awaitRoom waits until another chunk may be read. It reports false if the loop ends first.
func (p *pipeline[T]) awaitRoom() bool {
	for p.bytesAhead.Load() > maxBytesAhead {
		select {
		case <-p.recycled:
		case <-p.stop:
			return false
		}
	}
	return true
}

// decode makes the records of b. It reports false if the loop has ended.
func (p *pipeline[T]) decode(b *batch[T], target *target[T]) bool {
	if !p.decoding.TryRLock() {
		return false
	}
	defer p.decoding.RUnlock()
	if isClosed(p.stop) {
		return false
	}

	// Working on copies keeps two cores from writing to neighbouring batches.
	c, chunk, records := &p.config, b.chunk, b.records
	defer func() { b.records = records }()
	if b.memory.arena == nil {
		b.memory = c.takeMemory()
	}
	e := c.begin()
	e.Arena = b.memory.arena
	b.memory.endTurn(e, resetInterval) // that of all the batch's earlier records
	for line := chunk.Next(); line != nil; line = chunk.Next() {
		value := target.next(c.Engine)
		if err := c.decodeLine(e, &chunk, line, value); err != nil {
			b.noteError(len(records), err)
		}
		records = append(records, *value)
	}
	e.End()
	return true
}

// A stoppableReader starts no Read once stop is closed.
type stoppableReader struct {
	reader io.Reader
	stop   <-chan struct{}
}

var errLoopEnded = errors.New("the loop has ended")

func (s stoppableReader) Read(p []byte) (int, error) {
	if isClosed(s.stop) {
		return 0, errLoopEnded
	}
	return s.reader.Read(p)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
