package httpjson

import (
	"errors"
	"net/http"
)

// EchoV4 returns a serializer that makes echo v4 bind and render JSON with brisk:
//
//	e.JSONSerializer = httpjson.EchoV4[echo.Context](echo.NewHTTPError)
//
// Bind then reads a body as [Decode] does. Its error, once returned from the
// handler, is answered with the right status and a problem document.
func EchoV4[Context echoContext[Writer], Writer http.ResponseWriter, HTTPError echoV4Error[HTTPError]](
	newHTTPError func(code int, message ...any) HTTPError, opts ...Option,
) EchoSerializer[Context] {
	// v4 answers 400 to every error that is not of its own type.
	convert := func(err error) error {
		if own, ok := errors.AsType[HTTPError](err); ok { // from its BodyLimit middleware
			return own
		}
		problem := problemFor(err)
		return newHTTPError(problem.StatusCode(), problem).SetInternal(err)
	}
	return &echoSerializer[Context, Writer]{configure(opts), convert}
}

// EchoV5 is like [EchoV4], for echo v5:
//
//	e.JSONSerializer = httpjson.EchoV5[*echo.Context]()
func EchoV5[Context echoContext[Writer], Writer http.ResponseWriter](opts ...Option) EchoSerializer[Context] {
	return &echoSerializer[Context, Writer]{configure(opts), func(err error) error { return err }}
}

// An EchoSerializer is an echo.JSONSerializer, given echo's context type.
type EchoSerializer[Context any] interface {
	Serialize(c Context, v any, indent string) error
	Deserialize(c Context, v any) error
}

type echoContext[Writer any] interface {
	Request() *http.Request
	Response() Writer
}

type echoV4Error[Self any] interface {
	error
	SetInternal(error) Self
}

type echoSerializer[Context echoContext[Writer], Writer http.ResponseWriter] struct {
	config
	convert func(error) error
}

func (s *echoSerializer[Context, Writer]) Serialize(c Context, v any, indent string) error {
	w := c.Response()
	if problem, ok := v.(*Problem); ok && problem != nil && isJSON(contentType(w.Header())) {
		prepareHeader(w.Header(), problem)
		w.Header().Set("Content-Type", problemType)
	}
	err := s.encode(w, v, indent)
	if err != nil { // echo will send an error in its place
		dropSuccessHeaders(w.Header())
	}
	return err
}

func (s *echoSerializer[Context, Writer]) Deserialize(c Context, v any) error {
	r := c.Request() // whose Content-Type echo has checked
	if problem := s.decodeBody(body{r.Body, r.ContentLength, r.Header, true}, targetFor(v)); problem != nil {
		return s.convert(problem)
	}
	return nil
}
