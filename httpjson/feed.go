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
	// These serve one stream after another, since making a timer costs as much as
	// encoding several values.
	mu       sync.Mutex
	timer    *time.Timer
	made     time.Time
	timerSet bool // false in the pool, so that a late wake touches nothing else

	pending []byte // pooled; encoded and not yet sent

	feedState
}

// A feedState is the part of a feed that belongs to one stream.
type feedState struct {
	cfg     config
	engine  *encode.Engine // the codec's
	style   encode.Style
	out     httpstream.Response
	framer  text.Framer
	hasBody bool            // the response may have content
	encoder *encode.Encoder // held only while something is pending
	err     error           // of the first write that failed
	sent    bool            // something has gone out since the timer last fired
}

// idleRoom is the most memory that a feed keeps while it waits for a value.
const idleRoom = 4 << 10

var feeds sync.Pool

// Under testing/synctest a timer must not cross the edge of its bubble. The clock
// in there starts in the past, and has no monotonic reading.
func (f *feed) madeInBubble() bool     { return f.made == f.made.Round(0) } //nolint:staticcheck // Equal ignores that reading
func (f *feed) hasEnteredBubble() bool { return time.Since(f.made) < 0 }

func newFeed(w http.ResponseWriter, r *http.Request, opts []Option, framing text.Framing, contentType string) *feed {
	f, ok := feeds.Get().(*feed)
	if !ok || f.hasEnteredBubble() {
		f = &feed{made: time.Now(), pending: pool.Get(idleRoom)}
	}
	f.cfg.reset(opts)
	if f.cfg.v2 != nil {
		f.cfg.v2 = f.cfg.v2.compact()
	}
	parts := bridge.PartsOf(f.cfg.codec)
	f.engine = parts.Encoder
	f.style = parts.Style
	f.framer.Framing = framing
	f.hasBody = r.Method != http.MethodHead && allowsBody(f.cfg.status)
	f.out.W = w
	f.out.R = r
	f.out.Status = f.cfg.status
	f.out.ContentType = contentType
	f.out.ReadsRequest = true
	f.out.StallTimeout = f.cfg.stallTimeout
	f.out.OnError = f.cfg.onError
	return f
}

// run calls produce, which adds the values, and then sends the rest. If either
// panics, the transfer is broken. The timer is silent afterwards.
func (f *feed) run(produce func() error) error {
	panicking := true
	defer func() {
		if panicking {
			f.stopTimer()
			f.out.Break()
		}
	}()
	err := produce()
	f.stopTimer()
	if err == nil {
		// An iterator may have stopped early, and silently, because the context ended.
		err = f.out.R.Context().Err()
	}
	if err == nil {
		if f.cfg.endMarker && f.framer.Framing == text.Events {
			f.appendText(text.EndMarker)
		}
		err = f.finish()
	}
	panicking = false
	return err
}

// finish sends the rest of a stream that has succeeded, after run.
func (f *feed) finish() error {
	f.endEncoder()
	switch {
	case f.err != nil:
		return f.err
	case f.hasBody:
		f.err = f.out.Send(f.framer.Close(f.pending), true)
	default:
		f.out.SendHeader()
	}
	if f.err == nil {
		f.out.Close()
	}
	return f.err
}

// release ends the use of f. It is not called after a panic.
func (f *feed) release() {
	f.endEncoder()
	f.shrink()
	f.feedState = feedState{}
	if !f.madeInBubble() {
		feeds.Put(f)
	}
}

// appendText adds a value as it is.
func (f *feed) appendText(value string) {
	f.pending = f.framer.BeginValue(f.pending)
	f.pending = append(f.pending, value...)
	f.pending = f.framer.EndValue(f.pending)
}

// appendValue adds v to what is pending. After an error, the caller must cut that
// back or not send it. It holds mu, as for the methods down to wakeAfter.
func (f *feed) appendValue(v any) (err error) {
	f.pending = f.framer.BeginValue(f.pending)
	if f.cfg.v2 != nil {
		err = f.cfg.v2.write(f, v)
	} else {
		err = f.encode(v)
	}
	if err != nil {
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
	// After a panic in a method of v, the timer must not use either of these.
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

// sendPending is flush before a wait. It also gives up memory that may not be
// needed for long.
func (f *feed) sendPending() {
	if len(f.pending) > 0 {
		f.flush()
	}
	f.shrink()
}

// shrink drops what is pending, and any room beyond idleRoom.
func (f *feed) shrink() {
	f.pending = f.pending[:0]
	if cap(f.pending) > idleRoom {
		pool.Put(f.pending)
		f.pending = pool.Get(idleRoom)
	}
}

func (f *feed) wakeAfter(d time.Duration) {
	f.timerSet = true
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
	case !f.timerSet || f.err != nil:
	case f.framer.Framing == text.Events:
		f.keepAlive()
	default:
		f.sendPending()
	}
}

func (f *feed) stopTimer() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timerSet {
		f.timerSet = false
		f.timer.Stop()
	}
}
