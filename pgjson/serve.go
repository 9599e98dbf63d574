package pgjson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/internal/abort"
)

// Serve answers a request with a query's rows, as [Write] writes them.
//
// A result of up to 64 KiB is sent whole, with a Content-Length. A failure within
// that much output gives a problem document that says nothing of the query: 503
// for a timeout, or else 500. A later failure breaks the transfer, and Serve
// panics with [http.ErrAbortHandler]. Either is logged through [slog.Default].
//
// A client that leaves, or takes 30 seconds to accept 64 KiB, cancels the query
// and frees its connection. A [Responder] changes that time, and the logging.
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
	// StallTimeout is how long a client may take to accept 64 KiB while the query
	// is unfinished. Zero means 30 seconds. It never extends a write deadline.
	StallTimeout time.Duration

	// OnError is told why a request failed, unless the client left or the answer
	// was a 404. If it is nil, the error is logged through [slog.Default].
	OnError func(*http.Request, error)
}

// ErrStalled reports that a client stopped reading its response.
var ErrStalled = errors.New("pgjson: the client stopped reading")

// Serve is like the function [Serve].
func (s Responder) Serve(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, layoutArray, db, sql, args)
}

// ServeNDJSON is like the function [ServeNDJSON].
func (s Responder) ServeNDJSON(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, layoutLines, db, sql, args)
}

// ServeRow is like the function [ServeRow].
func (s Responder) ServeRow(w http.ResponseWriter, r *http.Request, db DB, sql string, args ...any) {
	s.serve(w, r, layoutRow, db, sql, args)
}

func (s Responder) serve(w http.ResponseWriter, r *http.Request, l layout, db DB, sql string, args []any) {
	out := &response{w: w, layout: l, patience: cmp.Or(s.StallTimeout, 30*time.Second), result: result{db: db, sql: sql}}
	err := out.result.run(r.Context(), out, l, args)
	switch {
	case err == nil:
		return
	case errors.Is(err, pgx.ErrNoRows):
		httpjson.WriteError(w, &httpjson.Problem{Status: http.StatusNotFound})
		return
	}
	if out.started {
		defer abort.Transfer(w)
	} else {
		httpjson.WriteError(w, &httpjson.Problem{Status: statusOf(err)})
	}

	clientLeft := errors.Is(r.Context().Err(), context.Canceled) && !errors.Is(err, ErrStalled)
	switch {
	case clientLeft:
	case s.OnError != nil:
		s.OnError(r, err)
	default:
		slog.ErrorContext(r.Context(), "pgjson: request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
}

func statusOf(err error) int {
	const queryCanceled = "57014" // by statement_timeout, for one
	pgErr, fromServer := errors.AsType[*pgconn.PgError](err)
	if fromServer && pgErr.Code == queryCanceled || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// A response is the sink that sends a result over HTTP.
type response struct {
	w        http.ResponseWriter
	layout   layout
	result   result
	started  bool // the status has been sent
	patience time.Duration
	watchdog *time.Timer
	gaveUp   chan struct{} // closed once the watchdog has done its work
}

func (r *response) put(chunk []byte, last bool) error {
	if !r.started {
		r.start(len(chunk), last)
	}
	if last { // the connection is free already
		return writerSink{r.w}.put(chunk, last)
	}
	// One row can be of any size, and a client that keeps reading it has not stalled.
	for piece := range slices.Chunk(chunk, bufferSize) {
		if err := r.writeWatched(piece); err != nil {
			return err
		}
	}
	return nil
}

func (r *response) start(size int, whole bool) {
	header := r.w.Header()
	if r.layout == layoutLines {
		header.Set("Content-Type", "application/x-ndjson")
	} else {
		header.Set("Content-Type", "application/json")
	}
	header.Set("X-Content-Type-Options", "nosniff")
	if whole {
		header.Set("Content-Length", strconv.Itoa(size))
	}
	r.started = true
	r.w.WriteHeader(http.StatusOK)
}

// writeWatched writes p under the watchdog. A write deadline would not do: it
// would replace the server's own, and middleware often hides it.
func (r *response) writeWatched(p []byte) (err error) {
	if r.watchdog == nil {
		r.gaveUp = make(chan struct{})
		r.watchdog = time.AfterFunc(r.patience, r.giveUp)
	} else {
		r.watchdog.Reset(r.patience)
	}
	defer func() { // even in a panic, the result must not be left to two goroutines
		if !r.watchdog.Stop() {
			<-r.gaveUp
			err = fmt.Errorf("%w for %v", ErrStalled, r.patience)
		}
	}()
	return writerSink{r.w}.put(p, false)
}

// giveUp frees the connection while the handler is still blocked in a write.
func (r *response) giveUp() {
	defer close(r.gaveUp)
	// Where deadlines are hidden, the write stays blocked, but holds nothing of the database's.
	_ = http.NewResponseController(r.w).SetWriteDeadline(time.Unix(1, 0))
	r.result.close()
}
