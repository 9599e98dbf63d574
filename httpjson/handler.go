package httpjson

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"sync"

	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/json"
)

// Handler returns a handler that decodes the request as [Read] does, calls fn,
// and sends a pointer to the result as [Write] does.
//
// If fn returns an error, it is answered as by [WriteError]; see also [MapError]
// and [OnError]. If In is struct{}, the body is not read. If In is a pointer, fn
// never gets nil: a body of null is refused.
//
// With the context that it is given, fn can call [Request] for the path, query and
// headers, and [SetStatus], [SetCookie] and [ReplyHeader] to shape its reply.
func Handler[In, Out any](fn func(context.Context, In) (Out, error), opts ...Option) http.Handler {
	in := reflect.TypeFor[In]()
	return &handler[In, Out]{
		config:       configure(opts),
		fn:           fn,
		readsBody:    in != reflect.TypeFor[struct{}](),
		takesPointer: in.Kind() == reflect.Pointer,
	}
}

type handler[In, Out any] struct {
	config
	fn           func(context.Context, In) (Out, error)
	readsBody    bool
	takesPointer bool
}

// A call is the part of a request's state that users' code can keep, in one allocation.
type call[In, Out any] struct {
	exchange
	headerRoom httpstream.HeaderRoom
	in         In
	out        Out
}

// A callScratch is the rest of that state, which is pooled.
type callScratch struct {
	target target
	arena  json.Arena
	reply  reply
}

var callScratches = sync.Pool{New: func() any { return new(callScratch) }}

func (h *handler[In, Out]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := new(call[In, Out])
	c.Context = r.Context()
	c.w = w
	c.r = r
	c.status = h.status
	scratch := callScratches.Get().(*callScratch)
	out := &scratch.reply
	out.W = w
	out.R = r
	out.Room = &c.headerRoom
	out.StallTimeout = h.stallTimeout
	out.OnError = h.onError

	// An error that is reported may be kept, and so may a panic's value. As they can
	// point into the arena, that is then left to the collector.
	if err := h.serve(c, scratch); err != nil {
		clientsFault := h.fail(&out.Response, err)
		if !clientsFault {
			return
		}
	}
	if out.err != nil {
		httpstream.Report(h.onError, r, out.err)
	}
	scratch.arena.Release()
	*scratch = callScratch{}
	callScratches.Put(scratch)
}

// serve has sent nothing if it returns an error.
func (h *handler[In, Out]) serve(c *call[In, Out], scratch *callScratch) (err error) {
	if h.readsBody {
		if err := h.readInput(c, scratch); err != nil {
			return err
		}
	}
	c.out, err = h.fn(&c.exchange, c.in)
	if edits := c.headerEdits; edits != nil {
		scratch.reply.cookies = edits.cookies
		if edits.direct && h.arena {
			header := c.w.Header()
			owned := ownStrings(header)
			clear(header)
			maps.Copy(header, owned)
		}
	}
	if err != nil {
		return err
	}
	scratch.reply.Status = c.status
	return scratch.reply.send(&h.config, &c.out)
}

func (h *handler[In, Out]) readInput(c *call[In, Out], scratch *callScratch) error {
	t := &scratch.target
	t.Target = &c.in
	t.ReusesInput = true
	if h.arena {
		scratch.arena = *h.codec.NewArena()
		t.arena = &scratch.arena
	}
	if problem := h.decodeRequest(c.r, t); problem != nil {
		return problem
	}
	if !h.takesPointer {
		return h.check(&c.in)
	}
	if reflect.ValueOf(&c.in).Elem().IsNil() {
		return NewProblem(http.StatusBadRequest, "the body must not be null")
	}
	return h.check(c.in)
}
