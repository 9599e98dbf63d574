package httpjson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"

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

	// Pointer (RFC 6901), Line and Column locate a fault in the request's body.
	Pointer      string
	Line, Column int

	// Extensions holds further members. Those named like the above are ignored.
	Extensions map[string]any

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

// asProblem is how [problemFor] tells the errors that have a say in the reply.
func (p *Problem) asProblem() *Problem { return p }

// members pairs the names in a document with p's fields.
func (p *Problem) members() map[string]any {
	return map[string]any{
		"type": &p.Type, "title": &p.Title, "status": &p.Status, "detail": &p.Detail,
		"instance": &p.Instance, "pointer": &p.Pointer, "line": &p.Line, "column": &p.Column,
	}
}

// MarshalJSON returns the problem document, without its empty members.
func (p Problem) MarshalJSON() ([]byte, error) {
	p.Title, p.Status = p.title(), p.StatusCode()
	document := map[string]any{}
	maps.Copy(document, p.Extensions)
	for name, field := range p.members() {
		document[name] = field
		if isZero[string](field) || isZero[int](field) {
			delete(document, name)
		}
	}
	return json.Marshal(document)
}

func isZero[T comparable](field any) bool {
	var zero T
	value, ok := field.(*T)
	return ok && *value == zero
}

// UnmarshalJSON reads a problem document. A member of the wrong type is ignored,
// as RFC 9457 section 3.1 requires.
func (p *Problem) UnmarshalJSON(data []byte) error {
	var document map[string]json.RawMessage
	if err := json.Unmarshal(data, &document); err != nil {
		return fmt.Errorf("httpjson: problem document: %w", err)
	}
	for name, field := range p.members() {
		_ = json.Unmarshal(document[name], field) // absent or mistyped: the field stays
		delete(document, name)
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

// WriteError answers with a problem document: the [*Problem] in err's chain, or
// else a bare 500 that says nothing of err. It does not log. Given an error that
// [Read] has answered on w already, it does nothing.
func WriteError(w http.ResponseWriter, err error) {
	_ = writeProblem(w, problemFor(err)) // the client has its 500, and the caller has err
}

// problemFor returns what the client may be told of err.
func problemFor(err error) *Problem {
	var carrier interface{ asProblem() *Problem }
	if errors.As(err, &carrier) && carrier.asProblem() != nil {
		return carrier.asProblem()
	}
	return &Problem{Status: http.StatusInternalServerError, Err: err}
}

// writeProblem sends p, or a bare 500 and the reason if p cannot be encoded.
func writeProblem(w http.ResponseWriter, p *Problem) error {
	header := w.Header()
	if p.answered && header.Get("Content-Type") == problemType {
		return nil
	}
	document, err := p.MarshalJSON()
	if err != nil {
		WriteError(w, nil)
		return fmt.Errorf("httpjson: encoding a problem: %w", err)
	}
	header.Set("Content-Type", problemType)
	header.Set("Content-Length", strconv.Itoa(len(document)))
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(p.StatusCode())
	_, _ = w.Write(document) // nobody is left to tell
	return nil
}
