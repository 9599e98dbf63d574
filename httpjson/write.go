package httpjson

import (
	"fmt"
	"net/http"

	"github.com/briskgo/brisk/internal/httpstream"
)

// Write answers with status and the encoding of v, with a Content-Length unless
// w declares a Trailer. The Content-Type is application/json, unless w already has
// a JSON type. A status that allows no content, such as 204, is sent without v.
//
// v is encoded before anything is sent. If that fails, Write answers with a bare
// 500 and returns the cause. Any other error is from the connection, or says that
// the client has stopped reading; see [StallTimeout].
func Write(w http.ResponseWriter, status int, v any, opts ...Option) error {
	cfg := configure(opts)
	out := &reply{Response: httpstream.Response{W: w, Status: status, StallTimeout: cfg.stallTimeout}}
	if err := out.send(&cfg, v); err != nil {
		WriteError(w, err)
		return err
	}
	return out.err
}

// A reply receives an Encoder's single write, and so sends the value straight
// from the encoder's pooled memory.
type reply struct {
	httpstream.Response
	cookies []string // the Set-Cookie lines that only a success gets
	err     error    // from the connection
}

// send fails only if v cannot be encoded, and has then sent nothing.
func (r *reply) send(cfg *config, v any) error {
	if !allowsBody(r.Status) {
		r.addCookies()
		r.SendHeader()
		return nil
	}
	return markEncodeError(cfg.encode(r, v, ""))
}

func (r *reply) Write(line []byte) (int, error) {
	r.addCookies()
	r.ContentType = jsonTypeFor(r.W)
	r.err = r.Send(line[:len(line)-1], true) // without the encoder's newline
	return len(line), nil
}

func (r *reply) addCookies() {
	for _, line := range r.cookies {
		r.W.Header().Add("Set-Cookie", line)
	}
}

// An encodeError says that a reply could not be encoded.
type encodeError struct{ cause error }

func markEncodeError(err error) error {
	if err == nil {
		return nil
	}
	return &encodeError{err}
}

func (e *encodeError) Error() string { return fmt.Sprint("httpjson: encoding the reply: ", e.cause) }
func (e *encodeError) Unwrap() error { return e.cause }

// asProblem makes the answer a bare 500, whatever a MarshalJSON has returned.
func (*encodeError) asProblem() *Problem { return nil }
