package pgjson

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/briskgo/brisk/json"
)

// Register makes a connection use brisk in place of encoding/json when it scans
// json and jsonb columns into Go values, or sends Go values as such. It covers
// arrays of both, and cannot fail. Its signature is that of a pool's AfterConnect.
//
// Call it before loading types that contain JSON, such as domains and composites.
// The functions that write and serve rows do not need it.
func Register(_ context.Context, conn *pgx.Conn) error {
	types := conn.TypeMap()
	register := func(t *pgtype.Type, arrayOID uint32) {
		types.RegisterType(t)
		types.RegisterType(&pgtype.Type{Name: "_" + t.Name, OID: arrayOID, Codec: &pgtype.ArrayCodec{ElementType: t}})
	}
	register(&pgtype.Type{
		Name: "json", OID: pgtype.JSONOID,
		Codec: &pgtype.JSONCodec{Marshal: json.Marshal, Unmarshal: json.Unmarshal},
	}, pgtype.JSONArrayOID)
	register(&pgtype.Type{
		Name: "jsonb", OID: pgtype.JSONBOID,
		Codec: &pgtype.JSONBCodec{Marshal: json.Marshal, Unmarshal: json.Unmarshal},
	}, pgtype.JSONBArrayOID)
	return nil
}
