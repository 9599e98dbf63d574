package httpjson

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/json"
)

const problemType = "application/problem+json"

// A Problem is an error that is fit to be shown to a client: an HTTP status and
// an RFC 9457 problem document. Only Status is required.
type Problem struct {
	Type     string // a URI that names the kind of problem; none means "about:blank"
	Title    string // a summary of that kind; the status's name is sent if this is empty
	Status   int    // 400 to 599; anything else is sent as 500
	Detail   string // what went wrong this time
	Instance string // a URI that names this occurrence

	// Pointer (RFC 6901, as in "/items/0"), Line and Column locate a fault in the
	// request's body.
	Pointer      string
	Line, Column int

	// Extensions holds further members. It cannot replace one of RFC 9457's five,
	// nor a Pointer, Line or Column that is set.
	Extensions map[string]any

	// Header is sent with the document, as Retry-After or WWW-Authenticate may be.
	Header http.Header

	// Err is the cause. It is for logs and [errors.Is], and is never sent.
	Err error

	answered bool // Read has sent it already
}

// NewProblem returns a Problem with the given status and detail.
func NewProblem(status int, detail string) *Problem {
	return &Problem{Status: status, Detail: detail}
}

// Error returns the status, title, detail and cause.
func (p *Problem) Error() string {
	text := strconv.Itoa(p.StatusCode()) + " " + p.title()
	if p.Detail != "" {
		text += ": " + p.Detail
	}
	if p.Err != nil && p.Err.Error() != p.Detail {
		text += ": " + p.Err.Error()
	}
	return text
}

// LogValue has log/slog write p's Error. Its JSON handlers would otherwise write
// the problem document, which lacks the cause.
func (p *Problem) LogValue() slog.Value {
	if p == nil {
		return slog.AnyValue(nil)
	}
	return slog.StringValue(p.Error())
}

// Unwrap returns the cause.
func (p *Problem) Unwrap() error { return p.Err }

// StatusCode returns the status that p is sent with.
func (p *Problem) StatusCode() int {
	if p.Status < 400 || p.Status > 599 {
		return http.StatusInternalServerError
	}
	return p.Status
}

func (p *Problem) title() string { return cmp.Or(p.Title, http.StatusText(p.StatusCode())) }

// A member pairs a name in a document with a field of a Problem.
type member struct {
	name     string
	field    any
	set      bool
	standard bool // RFC 9457 reserves the name; others may use the rest as they like
}

func (p *Problem) members() [8]member {
	return [...]member{
		{"column", &p.Column, p.Column != 0, false},
		{"detail", &p.Detail, p.Detail != "", true},
		{"instance", &p.Instance, p.Instance != "", true},
		{"line", &p.Line, p.Line != 0, false},
		{"pointer", &p.Pointer, p.Pointer != "", false},
		{"status", &p.Status, p.Status != 0, true},
		{"title", &p.Title, p.Title != "", true},
		{"type", &p.Type, p.Type != "", true},
	}
}

// MarshalJSON returns the problem document, without its empty members.
func (p Problem) MarshalJSON() (document []byte, err error) {
	p.Title = p.title()
	p.Status = p.StatusCode()
	members := p.members()
	extensions := maps.Clone(p.Extensions)
	for _, m := range members {
		if m.set || m.standard {
			delete(extensions, m.name)
		}
	}
	const usualSize = 96 // of all but the detail
	document = make([]byte, 0, usualSize+len(p.Detail))
	between := byte('{')
	if len(extensions) > 0 {
		document, err = json.Append(document, extensions)
		if err != nil {
			return nil, err
		}
		document = document[:len(document)-1] // reopened
		between = ','
	}
	for _, m := range members {
		if m.set {
			document = append(document, between, '"')
			document = append(document, m.name...)
			document = append(document, '"', ':')
			document, _ = json.Append(document, m.field) // strings and integers cannot fail
			between = ','
		}
	}
	return append(document, '}'), nil
}

// UnmarshalJSON reads a problem document. A standard member of the wrong type is
// ignored, as RFC 9457 section 3.1 requires. A pointer written as a URI fragment,
// as in that RFC's example, is converted.
func (p *Problem) UnmarshalJSON(data []byte) error {
	var document map[string]json.RawMessage
	if err := json.Unmarshal(data, &document); err != nil {
		return fmt.Errorf("httpjson: problem document: %w", err)
	}
	for _, m := range p.members() {
		raw, ok := document[m.name]
		if !ok {
			continue
		}
		err := json.Unmarshal(raw, m.field)
		if err == nil || m.standard {
			delete(document, m.name)
		}
	}
	if fragment, ok := strings.CutPrefix(p.Pointer, "#"); ok {
		if plain, err := url.PathUnescape(fragment); err == nil {
			p.Pointer = plain
		}
	}
	for name, raw := range document {
		var value any
		if json.Unmarshal(raw, &value) != nil {
			value = raw // a number that float64 cannot hold
		}
		if p.Extensions == nil {
			p.Extensions = map[string]any{}
		}
		p.Extensions[name] = value
	}
	return nil
}
