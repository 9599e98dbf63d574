package pgjson

import (
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"
)

// A kind is a family of PostgreSQL types that share their formats.
type kind uint8

const (
	kindOpaque kind = iota // a string in JSON, with no converter for its binary format
	kindBool
	kindInt2
	kindInt4
	kindInt8
	kindFloat4
	kindFloat8
	kindNumeric
	kindString // the same bytes in both formats: text, varchar, an enum
	kindChar
	kindBytea
	kindUUID
	kindOID
	kindBits
	kindInet
	kindMAC
	kindDate
	kindTime
	kindTimetz
	kindTimestamp
	kindTimestamptz
	kindInterval
	kindJSON
	kindJSONB
	kindRange
	kindMultirange
	kindArray
	kindVector // int2vector and oidvector: arrays whose text has no braces
	kindComposite
	kindRefused // only the server can write it: see pgType.refusal
)

// A pgType says how to convert the values of one PostgreSQL type. It does not
// change once it is built. A domain is a copy of its base type.
type pgType struct {
	kind      kind
	delimiter byte // separates values of this type in the text of an array
	// mutable marks a type that holds a composite: ALTER can change its field
	// names, with no trace in a result.
	mutable       bool
	noBinaryInput bool // not even for NULL
	oid           uint32
	baseOID       uint32 // of the built-in type that it is, or is a domain over
	name          string
	elem          *pgType // of an array; the bounds of a range or multirange
	fields        []field // of a composite
	refusal       string  // why a kindRefused type cannot be converted
}

func (t *pgType) isJSON() bool { return t.kind == kindJSON || t.kind == kindJSONB }

// receivesBinary reports whether the server can read t, and its elements, in binary.
func (t *pgType) receivesBinary() bool {
	return !t.noBinaryInput && (t.elem == nil || t.elem.receivesBinary())
}

// zoned reports whether t is, or holds, a timestamptz.
func (t *pgType) zoned() bool {
	return t.kind == kindTimestamptz || t.elem != nil && t.elem.zoned() ||
		slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.zoned() })
}

// A field is a column of a result, or an attribute of a composite.
type field struct {
	name string
	key  []byte // `"name":`, after a comma in all but the first field
	typ  *pgType
}

// builtins holds the common types whose OIDs are the same on every server. Any
// other type is read from the catalog.
var builtins = sync.OnceValue(func() map[uint32]*pgType {
	types := map[uint32]*pgType{}
	add := func(name string, k kind, oid, arrayOID uint32) *pgType {
		t := &pgType{kind: k, delimiter: ',', oid: oid, baseOID: oid, name: name}
		types[oid] = t
		types[arrayOID] = &pgType{kind: kindArray, delimiter: ',', oid: arrayOID, name: name + "[]", elem: t}
		return t
	}
	add("bool", kindBool, pgtype.BoolOID, pgtype.BoolArrayOID)
	int4 := add("int4", kindInt4, pgtype.Int4OID, pgtype.Int4ArrayOID)
	int8 := add("int8", kindInt8, pgtype.Int8OID, pgtype.Int8ArrayOID)
	add("int2", kindInt2, pgtype.Int2OID, pgtype.Int2ArrayOID)
	add("float4", kindFloat4, pgtype.Float4OID, pgtype.Float4ArrayOID)
	add("float8", kindFloat8, pgtype.Float8OID, pgtype.Float8ArrayOID)
	numeric := add("numeric", kindNumeric, pgtype.NumericOID, pgtype.NumericArrayOID)
	add("money", kindOpaque, 790, 791) // its text follows the server's lc_monetary

	add("text", kindString, pgtype.TextOID, pgtype.TextArrayOID)
	add("varchar", kindString, pgtype.VarcharOID, pgtype.VarcharArrayOID)
	add("bpchar", kindString, pgtype.BPCharOID, pgtype.BPCharArrayOID)
	add("name", kindString, pgtype.NameOID, pgtype.NameArrayOID)
	add("xml", kindOpaque, pgtype.XMLOID, pgtype.XMLArrayOID)
	add(`"char"`, kindChar, pgtype.QCharOID, pgtype.QCharArrayOID)
	add("bytea", kindBytea, pgtype.ByteaOID, pgtype.ByteaArrayOID)
	add("uuid", kindUUID, pgtype.UUIDOID, pgtype.UUIDArrayOID)
	add("json", kindJSON, pgtype.JSONOID, pgtype.JSONArrayOID)
	add("jsonb", kindJSONB, pgtype.JSONBOID, pgtype.JSONBArrayOID)

	add("oid", kindOID, pgtype.OIDOID, pgtype.OIDArrayOID)
	add("xid", kindOID, pgtype.XIDOID, pgtype.XIDArrayOID)
	add("cid", kindOID, pgtype.CIDOID, pgtype.CIDArrayOID)
	add("bit", kindBits, pgtype.BitOID, pgtype.BitArrayOID)
	add("varbit", kindBits, pgtype.VarbitOID, pgtype.VarbitArrayOID)
	add("inet", kindInet, pgtype.InetOID, pgtype.InetArrayOID)
	add("cidr", kindInet, pgtype.CIDROID, pgtype.CIDRArrayOID)
	add("macaddr", kindMAC, pgtype.MacaddrOID, pgtype.MacaddrArrayOID)
	add("macaddr8", kindMAC, pgtype.Macaddr8OID, 775)
	add("point", kindOpaque, pgtype.PointOID, pgtype.PointArrayOID)
	add("tsvector", kindOpaque, pgtype.TSVectorOID, pgtype.TSVectorArrayOID)

	date := add("date", kindDate, pgtype.DateOID, pgtype.DateArrayOID)
	timestamp := add("timestamp", kindTimestamp, pgtype.TimestampOID, pgtype.TimestampArrayOID)
	timestamptz := add("timestamptz", kindTimestamptz, pgtype.TimestamptzOID, pgtype.TimestamptzArrayOID)
	add("time", kindTime, pgtype.TimeOID, pgtype.TimeArrayOID)
	add("timetz", kindTimetz, pgtype.TimetzOID, pgtype.TimetzArrayOID)
	add("interval", kindInterval, pgtype.IntervalOID, pgtype.IntervalArrayOID)

	add("int4range", kindRange, pgtype.Int4rangeOID, pgtype.Int4rangeArrayOID).elem = int4
	add("int8range", kindRange, pgtype.Int8rangeOID, pgtype.Int8rangeArrayOID).elem = int8
	add("numrange", kindRange, pgtype.NumrangeOID, pgtype.NumrangeArrayOID).elem = numeric
	add("daterange", kindRange, pgtype.DaterangeOID, pgtype.DaterangeArrayOID).elem = date
	add("tsrange", kindRange, pgtype.TsrangeOID, pgtype.TsrangeArrayOID).elem = timestamp
	add("tstzrange", kindRange, pgtype.TstzrangeOID, pgtype.TstzrangeArrayOID).elem = timestamptz
	add("int4multirange", kindMultirange, pgtype.Int4multirangeOID, pgtype.Int4multirangeArrayOID).elem = int4
	add("int8multirange", kindMultirange, pgtype.Int8multirangeOID, pgtype.Int8multirangeArrayOID).elem = int8
	add("nummultirange", kindMultirange, pgtype.NummultirangeOID, pgtype.NummultirangeArrayOID).elem = numeric
	add("datemultirange", kindMultirange, pgtype.DatemultirangeOID, pgtype.DatemultirangeArrayOID).elem = date
	add("tsmultirange", kindMultirange, pgtype.TsmultirangeOID, pgtype.TsmultirangeArrayOID).elem = timestamp
	add("tstzmultirange", kindMultirange, pgtype.TstzmultirangeOID, pgtype.TstzmultirangeArrayOID).elem = timestamptz

	add("record", kindRefused, pgtype.RecordOID, pgtype.RecordArrayOID).refusal = "the server does not send its field names"
	return types
})
