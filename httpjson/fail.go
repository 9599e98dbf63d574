package httpjson

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/briskgo/brisk/internal/httpstream"
)

// WriteError answers with a problem document: the [*Problem] in err's chain, or
// else one that says nothing of err, with 503 for a timeout and otherwise 500. It
// does not log. Given an error that [Read] has answered on w already, it does
// nothing.
//
// Headers that describe the reply that was meant, such as ETag, Location and
// Content-Disposition, are dropped, and a Cache-Control becomes no-store.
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
	carrier, ok := errors.AsType[problemCarrier](err)
	if !ok {
		return &Problem{Status: httpstream.StatusOf(err), Err: err}
	}
	if problem := carrier.asProblem(); problem != nil {
		return problem
	}
	return &Problem{Status: http.StatusInternalServerError, Err: err}
}

// mapped is problemFor, after the MapError option has had its say.
func (cfg *config) mapped(err error) *Problem {
	_, decided := errors.AsType[problemCarrier](err)
	if decided || cfg.mapError == nil {
		return problemFor(err)
	}
	carrier, ok := errors.AsType[problemCarrier](cfg.mapError(err))
	if !ok || carrier.asProblem() == nil {
		return problemFor(err)
	}
	return carrier.asProblem()
}

// fail ends out with err, and reports that if the fault is the server's. It
// returns whether it was the client's.
func (cfg *config) fail(out *httpstream.Response, err error) (clientsFault bool) {
	out.Fail(err, func() int {
		problem := cfg.mapped(err)
		if encodeErr := writeProblem(out.W, problem); encodeErr != nil {
			httpstream.Report(cfg.onError, out.R, errors.Join(err, encodeErr))
			return 0 // reported already
		}
		clientsFault = problem.StatusCode() < http.StatusInternalServerError
		return problem.StatusCode()
	})
	return clientsFault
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
	prepareHeader(header, p)
	values := []string{problemType, strconv.Itoa(len(document)), "nosniff"} // one allocation
	header["Content-Type"] = values[0:1:1]
	header["Content-Length"] = values[1:2:2]
	header["X-Content-Type-Options"] = values[2:3:3]
	w.WriteHeader(p.StatusCode())
	_, _ = w.Write(document) // nobody is left to tell
	return nil
}

// prepareHeader turns the header of the reply that was meant into p's.
func prepareHeader(header http.Header, p *Problem) {
	dropSuccessHeaders(header)
	for name, values := range ownStrings(p.Header) {
		name = http.CanonicalHeaderKey(name)
		if name == "Set-Cookie" { // middleware may have set others
			values = append(header[name], values...)
		}
		header[name] = values
	}
}

// dropSuccessHeaders removes what would have an error cached, saved as a file or
// taken for the resource. Content-Encoding stays, as with http.Error: compressing
// middleware sets it before the handler runs.
func dropSuccessHeaders(header http.Header) {
	for name := range header {
		switch http.CanonicalHeaderKey(name) { // handlers write "ETag" into the map
		case "Cache-Control":
			header[name] = []string{"no-store"} // without any, some errors are cached by default
		case "Age", "Expires", "Etag", "Last-Modified",
			"Cdn-Cache-Control", "Cloudflare-Cdn-Cache-Control", "Surrogate-Control", "X-Accel-Expires",
			"Content-Disposition", "Content-Language", "Content-Location", "Content-Range", "Location",
			"Content-Digest", "Content-Md5", "Digest", "Repr-Digest":
			delete(header, name)
		}
	}
}
