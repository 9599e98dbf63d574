package pgjson

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/text"
)

// Serve answers a request with a query's rows, as [Write] writes them.
//
// A result of up to 64 KiB is sent whole, with a Content-Length. A failure within
// that much output gives a problem document that says nothing of the query: 503
// for a timeout, or else 500. A later failure breaks the transfer, and Serve
// panics with [http.ErrAbortHandler]. Either is logged through [log/slog.Default].
//
// A slow client holds no connection: up to 256 MiB of rows wait for it in a
// temporary file. One that leaves, or takes 30 seconds to accept 64 KiB, cancels
// the query. A [Responder] changes that time, the logging, and the reply's form.
func Serve(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	Responder{}.Serve(w, r, db, sql, args...)
}

// ServeNDJSON is like [Serve], but sends lines as [WriteNDJSON] does.
func ServeNDJSON(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	Responder{}.ServeNDJSON(w, r, db, sql, args...)
}

// ServeRow is like [Serve], but sends the query's only row as an object. No row
// gives a 404, and several give a 500.
func ServeRow(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	Responder{}.ServeRow(w, r, db, sql, args...)
}

// A Responder answers requests with settings of its own. Its zero value behaves
// as the package's functions do.
type Responder struct {
	// Status is that of a reply that succeeds. Zero means 200. With 204, the query
	// runs and can fail as usual, and its rows are not sent.
	Status int

	// MapError is given each error that can still be answered. If it returns an
	// [httpjson.Problem], that is the reply. Otherwise the error has its usual one.
	// [ClientErrors] is such a function.
	MapError func(error) error

	// FieldNames makes the keys from the names of columns, and of the fields of
	// composites. json.CamelCase is such a rule. Keys inside json values stay.
	FieldNames func(name string) string

	// BigNumbersAsStrings writes int8 and numeric as strings, also in arrays and
	// composites. JavaScript rounds numbers that have more than 15 digits.
	BigNumbersAsStrings bool

	// BareJSON sends a row whose only column is json or jsonb as that value, with
	// no object around it. Other rows are objects as usual.
	BareJSON bool

	// StallTimeout is how long a client may take to accept 64 KiB of a larger
	// reply. Zero means 30 seconds. It never extends a write deadline.
	StallTimeout time.Duration

	// OnError is told why a request failed, unless the client left or the status
	// was below 500. If it is nil, the error is logged through [log/slog.Default].
	OnError func(*http.Request, error)
}

// ErrStalled reports that a client stopped reading its response.
var ErrStalled = httpstream.ErrStalled

// Serve is like the function [Serve].
func (s Responder) Serve(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, text.Array, db, sql, args)
}

// ServeNDJSON is like the function [ServeNDJSON].
func (s Responder) ServeNDJSON(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, text.Lines, db, sql, args)
}

// ServeRow is like the function [ServeRow].
func (s Responder) ServeRow(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, text.Bare, db, sql, args)
}

func (s Responder) serve(w http.ResponseWriter, r *http.Request, framing text.Framing, db DB, sql string, args []any) {
	rows := &result{
		db: db, sql: sql, framing: framing, shared: true,
		shape: shape{s.FieldNames, s.BigNumbersAsStrings, s.BareJSON},
	}
	response := &httpstream.Response{
		W: w, R: r, Status: cmp.Or(s.Status, http.StatusOK), ContentType: "application/json",
		StallTimeout: cmp.Or(s.StallTimeout, 30*time.Second), OnStall: rows.giveUp, OnError: s.OnError,
	}
	defer response.Close()
	if framing == text.Lines {
		response.ContentType = "application/x-ndjson"
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")

	var out sink = response
	if s.Status == http.StatusNoContent {
		out = headerSink{response}
	}
	panicking := true
	defer func() {
		if panicking {
			response.Break()
		}
	}()
	err := rows.run(r.Context(), out, args)
	panicking = false
	if err == nil {
		return
	}
	response.Fail(err, func() int {
		problem := s.problemFor(err)
		httpjson.WriteError(w, problem)
		return problem.StatusCode()
	})
}

// problemFor returns what the client may be told of err.
func (s Responder) problemFor(err error) *httpjson.Problem {
	if s.MapError != nil {
		problem, _ := errors.AsType[*httpjson.Problem](s.MapError(err))
		if problem != nil {
			return problem
		}
	}
	if errors.Is(err, pgx.ErrNoRows) {
		return &httpjson.Problem{Status: http.StatusNotFound}
	}
	return &httpjson.Problem{Status: httpstream.StatusOf(err)}
}

// A headerSink drops the rows, and sends the status once they have all come.
type headerSink struct{ response *httpstream.Response }

func (s headerSink) Send(_ []byte, last bool) error {
	if last {
		s.response.ContentType = ""
		s.response.SendHeader()
	}
	return nil
}
