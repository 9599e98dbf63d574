package httpjson

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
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
func Fiber[Context fiberContext[Request, Response], Request fiberRequest, Response any, App fiberApp[Router], Router, Config any, Error error](
	newApp func(...Config) App, config Config, newError func(code int, message ...string) Error, opts ...Option,
) App {
	codec := &fiberCodec{configure(opts), func(code int, message string) error { return newError(code, message) }}
	fields := reflect.ValueOf(&config).Elem() // which no constraint can name
	fields.FieldByName("JSONEncoder").Set(reflect.ValueOf(codec.encode))
	fields.FieldByName("JSONDecoder").Set(reflect.ValueOf(codec.decode))
	keepsCase := fields.FieldByName("DisableHeaderNormalizing").Bool()
	requestHeader, responseHeader := fasthttpHeaderOf[Request](), fasthttpHeaderOf[Response]()

	app := newApp(config)
	app.Use(func(c Context) error {
		var lines []string
		if keepsCase {
			lines = linesInAnyCase(c.GetReqHeaders(), contentEncoding)
		} else {
			for _, line := range requestHeader(c.Request()).PeekAll(contentEncoding) {
				lines = append(lines, string(line))
			}
		}
		if codings := codingsIn(lines); slices.ContainsFunc(codings, fiberInflates) {
			if err := codec.checkCodings(c.Request(), codings); err != nil {
				return codec.refuse(err, c.Request(), c.Set)
			}
		}
		err := c.Next()
		if _, ours := errors.AsType[*fiberError](err); ours {
			dropFiberSuccessHeaders(c.GetRespHeaders(), responseHeader(c.Response()))
		}
		return err
	})
	return app
}

// fasthttpHeaderOf returns a function that gets the Header field of a
// *fasthttp.Request or *fasthttp.Response.
func fasthttpHeaderOf[Message any]() func(Message) fasthttpHeader {
	field, _ := reflect.TypeFor[Message]().Elem().FieldByName("Header")
	return func(m Message) fasthttpHeader {
		return reflect.ValueOf(m).Elem().FieldByIndex(field.Index).Addr().Interface().(fasthttpHeader)
	}
}

// dropFiberSuccessHeaders is dropSuccessHeaders for header, given a copy of its values.
func dropFiberSuccessHeaders(values http.Header, header fasthttpHeader) {
	owned := ownStrings(values) // fiber's strings point into the header
	kept := owned.Clone()
	dropSuccessHeaders(kept)
	for name := range owned {
		switch {
		case kept[name] == nil:
			header.Del(name)
		case !slices.Equal(kept[name], owned[name]):
			header.Del(name)
			header.Set(name, kept[name][0])
		}
	}
}

func linesInAnyCase(header map[string][]string, name string) (lines []string) {
	for key, values := range header {
		if strings.EqualFold(key, name) {
			lines = append(lines, values...)
		}
	}
	return lines
}

type fasthttpHeader interface {
	PeekAll(key string) [][]byte
	Set(key, value string)
	Del(key string)
}

type fiberApp[Router any] interface{ Use(...any) Router }

type fiberContext[Request, Response any] interface {
	GetReqHeaders() map[string][]string
	GetRespHeaders() map[string][]string
	Set(key, value string)
	Request() Request
	Response() Response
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

// refuse returns the error for a request whose content codings have failed with err.
func (f *fiberCodec) refuse(err error, r fiberRequest, setHeader func(name, value string)) error {
	if r.IsBodyStream() { // whose rest would be taken for a request
		setHeader("Connection", "close")
	}
	problem := unreadable(err, nil)
	for name := range problem.Header {
		setHeader(name, problem.Header.Get(name))
	}
	return f.convert(problem)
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
