package httpjson

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/text"
)

// A feed is the response of a stream. The handler's goroutine adds values to it.
// While that waits for the next value, a timer's goroutine sends what is due: a
// batch that has waited long enough, or a comment that keeps events alive.
type feed struct {
	mu      sync.Mutex
	cfg     config
	engine  *encode.Engine // the codec's
	style   encode.Style
	out     httpstream.Response
	framer  text.Framer
	pending []byte          // pooled; encoded and not yet sent
	encoder *encode.Encoder // held only while something is pending
	timer   *time.Timer
	err     error // of the first write that failed
	ended   bool  // the timer must leave the ResponseWriter alone
	sent    bool  // something has gone out since the timer last fired
}

// idleRoom is the most memory that a feed keeps while it waits for a value.
const idleRoom = 4 << 10

func newFeed(w http.ResponseWriter, r *http.Request, opts []Option, framing text.Framing, contentType string) *feed {
	f := &feed{cfg: configure(opts), framer: text.Framer{Framing: framing}, pending: pool.Get(idleRoom)}
	parts := bridge.PartsOf(f.cfg.codec)
	f.engine = parts.Encoder
	f.style = parts.Style
	if f.cfg.v2 != nil {
		f.cfg.v2 = f.cfg.v2.compact()
	}
	f.out = httpstream.Response{
		W: w, R: r, Status: f.cfg.status, ContentType: contentType,
		ReadsRequest: true, StallTimeout: f.cfg.stallTimeout, OnError: f.cfg.onError,
	}
	return f
}

// hasBody reports whether the response may have content.
func (f *feed) hasBody() bool {
	return f.out.R.Method != http.MethodHead && allowsBody(f.out.Status)
}

// run calls produce, which adds the values, and returns its error. The timer is
// silent afterwards. If produce panics, the transfer is broken.
func (f *feed) run(produce func() error) error {
	panicking := true
	defer func() {
		f.stopTimer()
		if panicking {
			f.out.Break()
		}
	}()
	err := produce()
	panicking = false
	if err != nil {
		return err
	}
	// An iterator may have stopped early, and silently, because the context ended.
	return f.out.R.Context().Err()
}

// finish sends the rest of a stream that has succeeded, after run.
func (f *feed) finish() error {
	f.endEncoder()
	switch {
	case f.err != nil:
		return f.err
	case f.hasBody():
		f.err = f.out.Send(f.framer.Close(f.pending), true)
	default:
		f.out.SendHeader()
	}
	if f.err == nil {
		f.out.Close()
	}
	return f.err
}

func (f *feed) release() {
	f.endEncoder()
	pool.Put(f.pending)
	f.pending = nil
}

// appendValue adds v to what is pending, or drops all that if v cannot be encoded.
// The caller holds mu, as for the methods down to wakeAfter.
func (f *feed) appendValue(v any) (err error) {
	f.pending = f.framer.BeginValue(f.pending)
	if f.cfg.v2 != nil {
		err = f.cfg.v2.write(f, v)
	} else {
		err = f.encode(v)
	}
	if err != nil {
		f.pending = f.pending[:0]
		return &encodeError{err}
	}
	f.pending = f.framer.EndValue(f.pending)
	return nil
}

// Write adds p to what is pending.
func (f *feed) Write(p []byte) (int, error) {
	f.pending = append(pool.Grow(f.pending, len(p)), p...)
	return len(p), nil
}

// encode has the Codec's engine write v straight after what is pending.
func (f *feed) encode(v any) (err error) {
	encoder := f.encoder
	if encoder == nil {
		encoder = f.engine.Begin(f.style)
	}
	// After a panic in a method of v, neither of these can be used or released.
	dst := f.pending
	f.pending = nil
	f.encoder = nil
	f.pending, err = encoder.AppendPooled(dst, v)
	f.encoder = encoder
	return err
}

func (f *feed) endEncoder() {
	if f.encoder != nil {
		f.encoder.End()
		f.encoder = nil
	}
}

// flush sends what is pending.
func (f *feed) flush() {
	f.endEncoder() // since the write may block
	if f.err == nil {
		f.err = f.out.Send(f.pending, false)
	}
	f.pending = f.pending[:0]
	f.sent = true
}

// shrink gives up memory that a feed with nothing pending may not need for long.
func (f *feed) shrink() {
	if cap(f.pending) > idleRoom {
		pool.Put(f.pending)
		f.pending = pool.Get(idleRoom)
	}
}

func (f *feed) wakeAfter(d time.Duration) {
	if f.timer == nil {
		f.timer = time.AfterFunc(d, f.wake)
	} else {
		f.timer.Reset(d)
	}
}

// wake runs on the timer's goroutine, where a panic would end the program.
func (f *feed) wake() {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			f.err = fmt.Errorf("httpjson: the ResponseWriter panicked: %v", cause)
		}
	}()
	switch {
	case f.ended || f.err != nil:
	case f.framer.Framing == text.Events:
		f.keepAlive()
	case len(f.pending) > 0:
		f.flush()
		f.shrink()
	}
}

func (f *feed) stopTimer() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	if f.timer != nil {
		f.timer.Stop()
	}
}
