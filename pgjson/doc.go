// Package pgjson turns the rows of a PostgreSQL query into JSON, straight from
// the bytes that pgx receives, with no Go value in between.
//
// Each row is an object whose values are those of the server's row_to_json, in
// every pgx exec mode. A column that cannot be converted gives a [ColumnError].
//
// # Writing rows
//
// [Write] runs a query and writes an array, [WriteNDJSON] one line for each row,
// and [WriteRow] a single object. [WriteRows] and [WriteRowsNDJSON] take rows
// that you already have. All use the same memory for any number of rows.
//
// # Answering requests
//
// [Serve], [ServeNDJSON] and [ServeRow] do the same over HTTP, and deal with
// failures and with clients that leave or stall. A [Responder] holds their settings.
//
// # Types of your own
//
// Enums, domains, composites, ranges and arrays of them need no registration:
// they are read from the catalog. A connection can do that only after the last
// row, so the first result that has such a type is held until then, past 4 MiB in
// a temporary file. After that, [Write] streams the query on that connection.
//
// The server does not send the field names of an anonymous record, and only it
// can run a cast to json, such as hstore's. Select to_json(...) of such a column.
//
// # Scanning JSON columns
//
// [Register] makes pgx itself use brisk for json and jsonb columns.
package pgjson
