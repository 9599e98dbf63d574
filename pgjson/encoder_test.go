package pgjson

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// BenchmarkRow times the conversion alone, which a server would hide.
func BenchmarkRow(b *testing.B) {
	var fields []pgconn.FieldDescription
	var values [][]byte
	add := func(name string, oid uint32, format int16, value string) {
		fields = append(fields, pgconn.FieldDescription{Name: name, DataTypeOID: oid, Format: format})
		values = append(values, []byte(value))
	}
	add("id", pgtype.Int8OID, pgx.BinaryFormatCode, "\x00\x00\x00\x00\x00\x00\xc3\x50")
	add("customer", pgtype.Int4OID, pgx.BinaryFormatCode, "\x00\x0a\x12\x34")
	add("title", pgtype.TextOID, pgx.BinaryFormatCode, "Order c4ca4238a0b92382")
	add("token", pgtype.UUIDOID, pgx.BinaryFormatCode, "0123456789abcdef")
	add("total", pgtype.NumericOID, pgx.TextFormatCode, "123.45")
	add("paid", pgtype.BoolOID, pgx.BinaryFormatCode, "\x01")
	add("placed", pgtype.TimestamptzOID, pgx.BinaryFormatCode, "\x00\x02\xba\x61\x12\x34\x56\x78")

	e := encoder{converter: converter{settings: defaultSettings(), zone: utc}}
	err := e.setColumns(fields)
	new(result).setTypes(e.columns, nil)
	dst := make([]byte, 0, 1024)
	b.ReportAllocs()
	for b.Loop() {
		if dst, err = e.appendRow(dst[:0], values); err != nil {
			break
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}
