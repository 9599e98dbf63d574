package pgjson

import (
	"errors"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/httpjson"
)

// ClientErrors turns the errors that a query's arguments cause into problems, and
// returns any other error as it is. Use it as a [Responder]'s MapError, and with
// httpjson's handlers that query the database themselves.
//
//	400  a value that is malformed, out of range or too long for its type
//	404  [pgx.ErrNoRows]
//	409  a violation of a unique, exclusion or foreign-key constraint
//	422  a violation of a not-null or check constraint
//
// The problem has a fixed text. The server's own, which can show names and other
// rows' values, is only in its Err.
func ClientErrors(err error) error {
	if _, isProblem := errors.AsType[*httpjson.Problem](err); isProblem || err == nil {
		return err
	}
	status, detail := blameClient(err)
	if status == 0 {
		return err
	}
	return &httpjson.Problem{Status: status, Detail: detail, Err: err}
}

// blameClient returns a zero status if err is not the client's mistake.
func blameClient(err error) (status int, detail string) {
	const malformed = "a value is malformed or out of range"
	if errors.Is(err, pgx.ErrNoRows) {
		return http.StatusNotFound, ""
	}
	refusal, fromServer := errors.AsType[*pgconn.PgError](err)
	if !fromServer {
		if isBadArgument(err) {
			return http.StatusBadRequest, malformed
		}
		return 0, ""
	}
	switch refusal.Code {
	case "23505", "23P01": // unique_violation, exclusion_violation
		return http.StatusConflict, "it conflicts with something that exists"
	case "23503", "23001": // foreign_key_violation, restrict_violation
		return http.StatusConflict, "it refers to something that does not exist, or something still refers to it"
	case "23502": // not_null_violation
		return http.StatusUnprocessableEntity, "a required value is missing"
	case "23514": // check_violation
		return http.StatusUnprocessableEntity, "a value is not allowed"
	case "22001": // string_data_right_truncation
		return http.StatusBadRequest, "a value is too long"
	case "22012", "22004", "2200H": // division_by_zero, null_value_not_allowed, sequence_generator_limit_exceeded
		return 0, "" // these come of the query or of stored data
	}
	if strings.HasPrefix(refusal.Code, "22") { // the class data_exception
		return http.StatusBadRequest, malformed
	}
	return 0, ""
}

// isBadArgument reports whether pgx refused an argument's value, such as 1<<40 for
// an int4. It has no type for that error, so only the text tells. An argument of a
// Go type that could never fit is the program's mistake.
func isBadArgument(err error) bool {
	message := err.Error()
	return strings.Contains(message, "failed to encode args[") && !strings.Contains(message, "cannot find encode plan")
}
