package httpjson

import (
	"cmp"
	"net/http"
	"reflect"
)

// Fiber makes a fiber v3 app that binds and renders JSON with brisk. Call it in
// place of fiber.New(config):
//
//	app := httpjson.Fiber[fiber.Ctx](fiber.New, config, fiber.NewError)
//
// An error from binding or rendering is both a [*Problem] and a *fiber.Error, so
// fiber answers it with the right status, and without its cause.
//
// fiber reads a body under its own BodyLimit, but some versions inflate it with
// none. So on every route, a body that inflates past the [Limit] gets a 413 before
// any handler runs, and one in another coding than gzip a 415.
func Fiber[Context fiberContext, App fiberApp[Router], Router, Config any, Error error](
	newApp func(...Config) App, config Config, newError func(code int, message ...string) Error, opts ...Option,
) App {
	codec := fiberCodec{configure(opts), func(code int, message string) error { return newError(code, message) }}
	fields := reflect.ValueOf(&config).Elem() // which no constraint can name
	fields.FieldByName("JSONEncoder").Set(reflect.ValueOf(codec.encode))
	fields.FieldByName("JSONDecoder").Set(reflect.ValueOf(codec.decode))
	app := newApp(config)
	app.Use(func(c Context) error {
		if coding := c.Get("Content-Encoding"); coding != "" {
			if err := codec.checkCoded(coding, c.BodyRaw()); err != nil {
				offerCodings(c, err)
				return codec.convert(unreadable(err, nil))
			}
		}
		return c.Next()
	})
	return app
}

type fiberApp[Router any] interface{ Use(...any) Router }

type fiberContext interface {
	Get(key string, otherwise ...string) string
	Set(key, value string)
	BodyRaw() []byte
	Next() error
}

type fiberCodec struct {
	config
	newError func(code int, message string) error
}

// checkCoded makes sure that a body is safe to inflate. It leaves the request as
// it came, for handlers that check a signature or pass it on.
func (f fiberCodec) checkCoded(coding string, raw []byte) error {
	gzipped, err := isGzipped(http.Header{"Content-Encoding": {coding}})
	if !gzipped || len(raw) == 0 {
		return err
	}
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
