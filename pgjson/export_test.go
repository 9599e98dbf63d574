package pgjson

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Converter returns a function that converts values of one type, in either
// format, under a connection's present settings.
func Converter(ctx context.Context, conn *pgx.Conn, oid uint32) (func(src []byte, binary bool) ([]byte, error), error) {
	t := builtins()[oid]
	if t == nil {
		types, err := readCatalog(ctx, conn, 0, []uint32{oid})
		if err != nil {
			return nil, err
		}
		t = types[oid]
	}
	c := converter{settings: sessionOf(conn).settings, zone: utc}
	if t.zoned() {
		var err error
		if c.zone, err = readZone(ctx, conn, 0, c.timeZone); err != nil {
			return nil, err
		}
	}
	return func(src []byte, binary bool) ([]byte, error) {
		if binary {
			return c.appendBinary(nil, t, src)
		}
		return c.appendText(nil, t, src)
	}, nil
}

// Spooled returns the bytes that all spools have stored.
func Spooled() int64 { return spooledInMemory.Load() + spooledInFiles.Load() }

// RowEncoder returns a function that gives the binary COPY row of a record for a
// table, or nil if there is none.
func RowEncoder(ctx context.Context, conn *pgx.Conn, name pgx.Identifier) (func(record []byte) []byte, error) {
	tx := transaction{db: conn, conn: conn}
	defer tx.rollback(ctx)
	t, err := openTable(ctx, &tx, name, new(loadConfig))
	var e recordEncoder
	e.init(sessionOf(conn).settings, false)
	return func(record []byte) []byte {
		row, err := e.appendRow(nil, e.scanner.Reset(record), t.record)
		if err != nil {
			return nil
		}
		return row
	}, err
}

// ParseContext reads the row and the column from the context of an error in a COPY.
func ParseContext(context, relname string, columns ...string) (row int64, column string) {
	t := table{relname: relname, record: new(record)}
	for _, name := range columns {
		t.record.slots = append(t.record.slots, slot{name: name})
	}
	return t.parseContext(context)
}

// ZoneQuery reads the offsets of a zone.
const ZoneQuery = zoneQuery
