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
