package httpjson

import (
	"context"
	"net/http"
)

// An exchange is the context that a Handler gives its function.
type exchange struct {
	context.Context
	w           http.ResponseWriter
	r           *http.Request
	status      int
	headerEdits *headerEdits // nil for most replies
}

// headerEdits are what the function has done to the header of its reply.
type headerEdits struct {
	cookies []string // the Set-Cookie lines that only a success gets
	direct  bool     // it has been given the header itself
}

type exchangeKey struct{}

func (e *exchange) Value(key any) any {
	if key == (exchangeKey{}) {
		return e
	}
	return e.Context.Value(key)
}

func (e *exchange) editHeader() *headerEdits {
	if e.headerEdits == nil {
		e.headerEdits = new(headerEdits)
	}
	return e.headerEdits
}

// exchangeOf returns the exchange that ctx belongs to, or nil.
func exchangeOf(ctx context.Context) *exchange {
	e, _ := ctx.Value(exchangeKey{}).(*exchange)
	return e
}

// Request returns the request that a [Handler] is serving, from the context that
// it passed to its function or one derived from that. Otherwise it returns nil.
func Request(ctx context.Context) *http.Request {
	if e := exchangeOf(ctx); e != nil {
		return e.r
	}
	return nil
}

// SetStatus sets the status of a [Handler]'s reply, if its function succeeds.
//
// Like [SetCookie] and [ReplyHeader], it is for one goroutine at a time, before the
// function returns. With any other context it does nothing, so a test can call the
// function directly.
func SetStatus(ctx context.Context, code int) {
	if e := exchangeOf(ctx); e != nil {
		e.status = code
	}
}

// SetCookie adds a cookie to a [Handler]'s reply, if its function succeeds. To send
// one with an error, use the Header of a [Problem].
func SetCookie(ctx context.Context, cookie *http.Cookie) {
	e := exchangeOf(ctx)
	if e == nil {
		return
	}
	if line := cookie.String(); line != "" { // as http.SetCookie does
		edits := e.editHeader()
		edits.cookies = append(edits.cookies, line)
	}
}

// ReplyHeader returns the header of a [Handler]'s reply, for its function to
// change. If that fails, the header is treated as by [WriteError].
func ReplyHeader(ctx context.Context) http.Header {
	if e := exchangeOf(ctx); e != nil {
		e.editHeader().direct = true
		return e.w.Header()
	}
	return http.Header{}
}
