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

// BenchmarkRecord times the conversion for Load alone.
func BenchmarkRecord(b *testing.B) {
	for _, c := range []struct {
		name, record string
		types        []uint32
	}{
		{"order", `{"a":48151,"b":623421,"c":"Order c4ca4238a0b92382","d":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11","e":123.45,"f":true,"g":"2024-05-01T12:00:00.123456+00:00"}`,
			[]uint32{pgtype.Int8OID, pgtype.Int4OID, pgtype.TextOID, pgtype.UUIDOID, pgtype.NumericOID, pgtype.BoolOID, pgtype.TimestamptzOID}},
		{"nested", `{"a":70.2639069836321,"b":"Température \"élevée\"","c":["zone-1","rack 1"],"d":{"unit":"C","limits":[1,90]},"e":-7,"f":0.25}`,
			[]uint32{pgtype.Float8OID, pgtype.TextOID, pgtype.TextArrayOID, pgtype.JSONBOID, pgtype.Int2OID, pgtype.Float4OID}},
	} {
		var fields []field
		for i, oid := range c.types {
			fields = append(fields, field{name: string(rune('a' + i)), typ: builtins()[oid]})
		}
		for format, name := range []string{copyBinary: "binary", copyText: "text"} {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				e, plan, record := recordEncoder{format: copyFormat(format)}, newRecord(fields, rowFrames(len(fields))), []byte(c.record)
				e.init(defaultSettings(), false)
				var row []byte
				var err error
				for b.Loop() {
					row, err = e.appendRow(row[:0], e.scanner.Reset(record), plan)
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
