package httpjson

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
)

// WriteError answers with a problem document: the [*Problem] in err's chain, or
// else a bare 500 that says nothing of err. It does not log. Given an error that
// [Read] has answered on w already, it does nothing.
func WriteError(w http.ResponseWriter, err error) {
	_ = writeProblem(w, problemFor(err)) // the client has its 500, and the caller has err
}

// A problemCarrier is an error with a say in the reply. The outermost one decides.
type problemCarrier interface {
	error
	asProblem() *Problem // nil for a bare 500
}

func (p *Problem) asProblem() *Problem { return p }

// problemFor returns what the client may be told of err.
func problemFor(err error) *Problem {
	if carrier, ok := errors.AsType[problemCarrier](err); ok && carrier.asProblem() != nil {
		return carrier.asProblem()
	}
	return &Problem{Status: http.StatusInternalServerError, Err: err}
}

// writeProblem sends p, or a bare 500 and the reason if p cannot be encoded.
func writeProblem(w http.ResponseWriter, p *Problem) error {
	header := w.Header()
	if p.answered && contentType(header) == problemType {
		return nil
	}
	document, err := p.MarshalJSON()
	if err != nil {
		WriteError(w, nil)
		return fmt.Errorf("httpjson: encoding a problem: %w", err)
	}
	values := []string{problemType, strconv.Itoa(len(document)), "nosniff"} // one allocation
	header["Content-Type"] = values[0:1:1]
	header["Content-Length"] = values[1:2:2]
	header["X-Content-Type-Options"] = values[2:3:3]
	w.WriteHeader(p.StatusCode())
	_, _ = w.Write(document) // nobody is left to tell
	return nil
}

// fail answers r with err, and reports it if the fault is the server's.
func (cfg config) fail(w http.ResponseWriter, r *http.Request, err error) {
	problem := problemFor(err)
	if encodeErr := writeProblem(w, problem); encodeErr != nil {
		cfg.report(r, errors.Join(err, encodeErr))
	} else if problem.StatusCode() >= http.StatusInternalServerError {
		cfg.report(r, err)
	}
}

func (cfg config) report(r *http.Request, err error) {
	switch {
	case errors.Is(err, context.Canceled) && r.Context().Err() != nil: // the client left
	case cfg.onError != nil:
		cfg.onError(r, err)
	default:
		slog.ErrorContext(r.Context(), "httpjson: request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
}
