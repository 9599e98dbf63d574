package httpjson

import (
	"context"
	"net/http"
	"reflect"
)

// Handler returns a handler that decodes the request as [Read] does, calls fn,
// and sends a pointer to the result as [Write] does.
//
// If fn returns an error, the client gets the [*Problem] in its chain, or else a
// bare 500; see [OnError]. If In is struct{}, the body is not read. If In is a
// pointer, fn never gets nil: a body of null is refused. [Request] gives fn the
// path, query and headers.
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

func (h *handler[In, Out]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := h.serve(w, r); err != nil {
		h.fail(w, r, err)
	}
}

// serve has sent nothing if it returns an error.
func (h *handler[In, Out]) serve(w http.ResponseWriter, r *http.Request) (err error) {
	call := new(struct { // one allocation for them all
		ctx   requestContext
		in    In
		out   Out
		reply reply
	})
	if h.readsBody {
		if err := h.decodeRequest(r, &call.in); err != nil {
			offerCodings(w.Header(), err)
			return err
		}
		if h.takesPointer && reflect.ValueOf(&call.in).Elem().IsNil() {
			return NewProblem(http.StatusBadRequest, "the body must not be null")
		}
	}
	call.ctx = requestContext{r.Context(), r}
	if call.out, err = h.fn(&call.ctx, call.in); err != nil {
		return err
	}
	call.reply.w, call.reply.status = w, h.status
	return call.reply.send(h.codec, &call.out)
}

// Request returns the request that a [Handler] is serving, from the context that
// it passed to its function or one derived from that. Otherwise it returns nil.
func Request(ctx context.Context) *http.Request {
	r, _ := ctx.Value(requestKey{}).(*http.Request)
	return r
}

type requestKey struct{}

type requestContext struct {
	context.Context
	request *http.Request
}

func (c *requestContext) Value(key any) any {
	if key == (requestKey{}) {
		return c.request
	}
	return c.Context.Value(key)
}
