package httpjson

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"reflect"

	"github.com/briskgo/brisk/json"
)

// Fiber makes a fiber v3 app that binds and renders JSON with brisk. Call it in
// place of fiber.New(config):
//
//	app := httpjson.Fiber[fiber.Ctx](fiber.New, config, fiber.NewError)
//
// An error from decoding or encoding is both a [*Problem] and a *fiber.Error, so
// fiber answers it with the right status, and without its cause.
//
// fiber reads a body under its own BodyLimit, but some versions inflate it with
// none. So on every route, a body that inflates past the [Limit] gets a 413 before
// any handler runs, and one in another coding than gzip a 415.
func Fiber[Context fiberContext[Request], Request fiberRequest, App fiberApp[Router], Router, Config any, Error error](
	newApp func(...Config) App, config Config, newError func(code int, message ...string) Error, opts ...Option,
) App {
	codec := fiberCodec{configure(opts), func(code int, message string) error { return newError(code, message) }}
	fields := reflect.ValueOf(&config).Elem() // which no constraint can name
	fields.FieldByName("JSONEncoder").Set(reflect.ValueOf(codec.encode))
	fields.FieldByName("JSONDecoder").Set(reflect.ValueOf(codec.decode))
	app := newApp(config)
	app.Use(func(c Context) error {
		if coding := c.Get("Content-Encoding"); coding != "" {
			return serveCoded(codec, c, coding)
		}
		return c.Next()
	})
	return app
}

type fiberApp[Router any] interface{ Use(...any) Router }

type fiberContext[Request any] interface {
	Get(key string, otherwise ...string) string
	Set(key, value string)
	Request() Request
	Next() error
}

type fiberRequest interface {
	Body() []byte
	SetBody([]byte)
	IsBodyStream() bool
	BodyStream() io.Reader
}

type fiberCodec struct {
	config
	newError func(code int, message string) error
}

// maxDeflateRatio is the most bytes that one can inflate to: a match of 258 bytes
// takes at least two bits (RFC 1951).
const maxDeflateRatio = 258 * 8 / 2

// serveCoded lets a request through if its body is safe to inflate. It leaves the
// request as it came, for handlers that check a signature or pass it on.
func serveCoded[Request fiberRequest](f fiberCodec, c fiberContext[Request], coding string) error {
	r := c.Request()
	gzipped, err := isGzipped(http.Header{"Content-Encoding": {coding}})
	if gzipped && r.IsBodyStream() { // under StreamRequestBody, where Body would read it with no limit
		stream := body{reader: r.BodyStream(), header: http.Header{}}
		err = stream.read(f.limit, func(raw []byte) error { r.SetBody(raw); return nil })
	}
	if err == nil && gzipped && f.limit >= 0 && int64(len(r.Body())) > f.limit/maxDeflateRatio {
		err = f.checkGzip(r.Body())
	}
	if err != nil {
		if r.IsBodyStream() { // whose rest would be taken for a request
			c.Set("Connection", "close")
		}
		offerCodings(c, err)
		return f.convert(unreadable(err, nil))
	}

	err = c.Next()
	// Where inflating fails, fiber may give the decoder the error's text as the body.
	if _, ok := errors.AsType[*json.SyntaxError](err); ok && gzipped && len(r.Body()) > 0 {
		if cause := f.checkGzip(r.Body()); cause != nil {
			return f.convert(unreadable(cause, nil))
		}
	}
	return err
}

func (f fiberCodec) checkGzip(raw []byte) error {
	return inflate(raw, f.limit, func([]byte) error { return nil })
}

func (f fiberCodec) decode(content []byte, v any) error {
	if f.limit >= 0 && int64(len(content)) > f.limit {
		return f.convert(unreadable(tooLarge(f.limit), nil))
	}
	if problem := f.decodeContent(content, nil, v); problem != nil {
		return f.convert(problem)
	}
	return nil
}

func (f fiberCodec) encode(v any) ([]byte, error) {
	data, err := f.codec.Marshal(v)
	if err != nil {
		return nil, f.convert(problemFor(&encodeError{err}))
	}
	return data, nil
}

func (f fiberCodec) convert(problem *Problem) error {
	message := cmp.Or(problem.Detail, problem.title())
	if problem.Pointer != "" {
		message = problem.Pointer + ": " + message
	}
	return &fiberError{f.newError(problem.StatusCode(), message), problem}
}

// A fiberError has the text of fiber's own error, because fiber sends the text
// to the client and a Problem's includes its cause.
type fiberError struct {
	error
	problem *Problem
}

func (e *fiberError) Unwrap() []error { return []error{e.error, e.problem} }
