// Package pgjson turns the rows of a PostgreSQL query into JSON, and JSON into the
// rows of a table, with no Go value in between. It works with pgx v5, in every exec
// mode.
//
// # Writing rows
//
// [Write] runs a query and writes an array, [WriteNDJSON] one line for each row,
// and [WriteRow] a single object. [WriteRows] and [WriteRowsNDJSON] take rows
// that you already have. All use the same memory for any number of rows.
//
// Each row is an object whose values are those of the server's row_to_json. A
// column that cannot be converted gives a [ColumnError].
//
// # Answering requests
//
// [Serve], [ServeNDJSON] and [ServeRow] do the same over HTTP, and deal with
// failures and with clients that are slow or leave. A [Responder] sets the status
// and the form of the rows, and with [ClientErrors] answers the client's mistakes.
//
// # Loading rows
//
// [Load] inserts JSON Lines by binary COPY, and [Copy] the structs of an iterator.
// The values are those of the server's json_populate_record. A load is whole or
// nothing, and a [LoadError] names the record that stopped it.
//
// # Types of your own
//
// Enums, domains, composites, ranges and arrays of them need no registration:
// they are read from the catalog. A connection can do that only after a query's
// last row, so the first result that has such a type is held until then, in a
// temporary file if it is large. After that, the query streams on that connection.
// With the argument pgx.QueryExecModeDescribeExec it streams the first time too.
//
// The server does not send the field names of an anonymous record, and only it
// can run a cast to json, such as hstore's. Select to_json(...) of such a column.
//
// # Scanning JSON columns
//
// [Register] makes pgx itself use brisk for json and jsonb columns.
package pgjson
