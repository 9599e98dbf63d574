package httpstream

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
)

// Fail ends a response that has failed with err.
//
// If nothing has been sent, it calls answer, which sends a problem document and
// returns its status, and reports err if that is 500 or more. Otherwise it reports
// err, breaks the transfer and panics with [http.ErrAbortHandler], which net/http
// handles quietly.
func (s *Response) Fail(err error, answer func() (status int)) {
	if !s.started {
		if answer() >= http.StatusInternalServerError {
			Report(s.OnError, s.R, err)
		}
		return
	}
	s.Break()
	Report(s.OnError, s.R, err)
	panic(http.ErrAbortHandler)
}

// Break makes the client see that a response which has started is incomplete. It
// is for a caller that is panicking; others call [Response.Fail].
//
// The panic alone is not enough, because middleware such as gin's Recovery
// swallows it and lets the server end the body in good order.
func (s *Response) Break() {
	s.stopWatchdog()
	if s.started {
		breakTransfer(s.W)
	}
}

// Report gives err to hook, or logs it if hook is nil. It does neither if err only
// says that the client has left.
func Report(hook func(*http.Request, error), r *http.Request, err error) {
	clientLeft := errors.Is(err, context.Canceled) && r.Context().Err() != nil
	switch {
	case errors.Is(err, ErrClientLost), clientLeft && !errors.Is(err, ErrStalled):
	case hook != nil:
		hook(r, err)
	default:
		slog.ErrorContext(r.Context(), "request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
}

// StatusOf returns the status for an error that has none of its own: 503 if the
// work ran out of time or was called off, and otherwise 500.
func StatusOf(err error) int {
	if isTimeout(err) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func isTimeout(err error) bool {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return true
	}
	var network interface{ Timeout() bool }
	if errors.As(err, &network) && network.Timeout() {
		return true
	}
	var database interface{ SQLState() string } // pgx's errors, and lib/pq's
	if !errors.As(err, &database) {
		return false
	}
	switch database.SQLState() {
	case "57014", // query_canceled: statement_timeout
		"55P03", // lock_not_available: lock_timeout
		"25P03", // idle_in_transaction_session_timeout
		"25P04", // transaction_timeout
		"57P05": // idle_session_timeout
		return true
	case "08P01": // PgBouncer has this one code for query_wait_timeout and all its other errors
		return strings.Contains(err.Error(), "_timeout")
	}
	return false
}
