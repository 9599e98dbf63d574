package httpjson

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/briskgo/brisk/json"
)

// Write answers with status and the encoding of v, with a Content-Length unless
// w declares a Trailer. The Content-Type is application/json, unless w already has
// a JSON type. A status that allows no content, such as 204, is sent without v.
//
// v is encoded before anything is sent. If that fails, Write answers with a bare
// 500 and returns the cause. Any other error is from the connection.
func Write(w http.ResponseWriter, status int, v any, opts ...Option) error {
	out := &reply{w: w, status: status}
	if err := out.send(configure(opts).codec, v); err != nil {
		WriteError(w, err)
		return err
	}
	return out.err
}

// A reply receives an Encoder's single write, and so sends the value straight
// from the encoder's pooled memory.
type reply struct {
	w      http.ResponseWriter
	status int
	values [2]string // of the header, to save an allocation each
	err    error     // from the connection
}

// send fails only if v cannot be encoded, and has then sent nothing.
func (r *reply) send(codec *json.Codec, v any) error {
	if !allowsBody(r.status) {
		r.w.WriteHeader(r.status)
		return nil
	}
	return markEncodeError(codec.NewEncoder(r).Encode(v))
}

func (r *reply) Write(line []byte) (int, error) {
	value := line[:len(line)-1] // without the encoder's newline
	r.values = [2]string{jsonType, strconv.Itoa(len(value))}
	header := r.w.Header()
	if !isJSON(contentType(header)) {
		header["Content-Type"] = r.values[0:1:1]
	}
	if len(header["Trailer"]) == 0 { // HTTP/1.1 has trailers only after chunks
		header["Content-Length"] = r.values[1:2:2]
	}
	r.w.WriteHeader(r.status)
	_, r.err = r.w.Write(value)
	return len(line), nil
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
