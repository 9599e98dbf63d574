package httpjson

import (
	"context"
	"maps"
	"net/http"
	"reflect"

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

// A call is the state of one request, in one allocation.
type call[In, Out any] struct {
	exchange
	arena  json.Arena
	target target
	in     In
	out    Out
}

func (h *handler[In, Out]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := new(call[In, Out])
	c.Context = r.Context()
	c.reply.W = w
	c.reply.R = r
	c.reply.Status = h.status
	c.reply.OnError = h.onError
	if h.arena && h.readsBody {
		c.arena = *h.codec.NewArena()
		c.target.arena = &c.arena
	}
	err := h.serve(c)
	// An error that is reported may be kept, and so may a panic's value. As they can
	// point into the arena, that is then left to the collector.
	isFree := err == nil || h.fail(&c.reply.Response, err)
	if isFree && c.target.arena != nil {
		c.target.arena.Release()
	}
}

// serve has sent nothing if it returns an error.
func (h *handler[In, Out]) serve(c *call[In, Out]) (err error) {
	if h.readsBody {
		if err := h.readInput(c); err != nil {
			return err
		}
	}
	c.out, err = h.fn(&c.exchange, c.in)
	if c.target.arena != nil && c.reply.shared {
		header := c.reply.W.Header()
		owned := ownStrings(header)
		clear(header)
		maps.Copy(header, owned)
	}
	if err != nil {
		return err
	}
	return c.reply.send(&h.config, &c.out)
}

func (h *handler[In, Out]) readInput(c *call[In, Out]) error {
	c.target.Target = &c.in
	c.target.ReusesInput = true
	if problem := h.decodeRequest(c.reply.R, &c.target); problem != nil {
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

// An exchange is the context that a Handler gives its function.
type exchange struct {
	context.Context
	reply reply
}

type exchangeKey struct{}

func (e *exchange) Value(key any) any {
	if key == (exchangeKey{}) {
		return e
	}
	return e.Context.Value(key)
}

// replyOf returns the reply that ctx belongs to, or nil.
func replyOf(ctx context.Context) *reply {
	if e, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return &e.reply
	}
	return nil
}

// Request returns the request that a [Handler] is serving, from the context that
// it passed to its function or one derived from that. Otherwise it returns nil.
func Request(ctx context.Context) *http.Request {
	if reply := replyOf(ctx); reply != nil {
		return reply.R
	}
	return nil
}

// SetStatus sets the status of a [Handler]'s reply, if its function succeeds.
//
// Like [SetCookie] and [ReplyHeader], it is for one goroutine at a time, before the
// function returns. With any other context it does nothing, so a test can call the
// function directly.
func SetStatus(ctx context.Context, code int) {
	if reply := replyOf(ctx); reply != nil {
		reply.Status = code
	}
}

// SetCookie adds a cookie to a [Handler]'s reply, if its function succeeds. To send
// one with an error, use the Header of a [Problem].
func SetCookie(ctx context.Context, cookie *http.Cookie) {
	reply := replyOf(ctx)
	if reply == nil {
		return
	}
	if line := cookie.String(); line != "" { // as http.SetCookie does
		reply.cookies = append(reply.cookies, line)
	}
}

// ReplyHeader returns the header of a [Handler]'s reply, for its function to
// change. If that fails, the header is treated as by [WriteError].
func ReplyHeader(ctx context.Context) http.Header {
	if reply := replyOf(ctx); reply != nil {
		reply.shared = true
		return reply.W.Header()
	}
	return http.Header{}
}
