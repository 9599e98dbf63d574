package httpjson

import (
	"cmp"
	"io"
	"reflect"
	"strings"
)

// Fiber makes a fiber v3 app that binds and renders JSON with brisk. Call it in
// place of fiber.New(config):
//
//	app := httpjson.Fiber[fiber.Ctx](fiber.New, config, fiber.NewError)
//
// An error from decoding or encoding is both a [*Problem] and a *fiber.Error, so
// fiber answers it with the right status, and without its cause.
//
// fiber reads a body under its own BodyLimit, and inflates gzip, deflate, br and
// zstd. On every route, a body that would inflate past the [Limit] or
// [MaxInflation] gets a 413 before any handler runs.
func Fiber[Context fiberContext[Request], Request fiberRequest, App fiberApp[Router], Router, Config any, Error error](
	newApp func(...Config) App, config Config, newError func(code int, message ...string) Error, opts ...Option,
) App {
	codec := &fiberCodec{configure(opts), func(code int, message string) error { return newError(code, message) }}
	fields := reflect.ValueOf(&config).Elem() // which no constraint can name
	fields.FieldByName("JSONEncoder").Set(reflect.ValueOf(codec.encode))
	fields.FieldByName("JSONDecoder").Set(reflect.ValueOf(codec.decode))
	keepsCase := fields.FieldByName("DisableHeaderNormalizing").Bool()
	header, _ := reflect.TypeFor[Request]().Elem().FieldByName("Header")

	app := newApp(config)
	app.Use(func(c Context) error {
		r := c.Request()
		var lines []string
		if keepsCase {
			lines = linesInAnyCase(c.GetReqHeaders(), contentEncoding)
		} else {
			h := reflect.ValueOf(r).Elem().FieldByIndex(header.Index).Addr().Interface().(fasthttpHeader)
			for _, line := range h.PeekAll(contentEncoding) {
				lines = append(lines, string(line))
			}
		}
		codings := codingsIn(lines)
		if len(codings) == 0 {
			return c.Next()
		}
		err := codec.checkCodings(r, codings)
		if err == nil {
			return c.Next()
		}
		if r.IsBodyStream() { // whose rest would be taken for a request
			c.Set("Connection", "close")
		}
		problem := unreadable(err, nil)
		for name := range problem.Header {
			c.Set(name, problem.Header.Get(name))
		}
		return codec.convert(problem)
	})
	return app
}

func linesInAnyCase(header map[string][]string, name string) (lines []string) {
	for key, values := range header {
		if strings.EqualFold(key, name) {
			lines = append(lines, values...)
		}
	}
	return lines
}

type fasthttpHeader interface{ PeekAll(key string) [][]byte }

type fiberApp[Router any] interface{ Use(...any) Router }

type fiberContext[Request any] interface {
	GetReqHeaders() map[string][]string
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

func (f *fiberCodec) decode(content []byte, v any) error {
	if f.limit >= 0 && int64(len(content)) > f.limit {
		return f.convert(unreadable(tooLarge(f.limit), nil))
	}
	if err := f.decodeContent(content, targetFor(v)); err != nil {
		return f.convert(unreadable(err, nil))
	}
	return nil
}

func (f *fiberCodec) encode(v any) ([]byte, error) {
	data, err := f.marshal(v, "", "")
	if err != nil {
		return nil, f.convert(problemFor(&encodeError{err}))
	}
	return data, nil
}

func (f *fiberCodec) convert(problem *Problem) error {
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
