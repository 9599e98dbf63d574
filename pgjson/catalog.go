package pgjson

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A catalog holds the types that one call has read from the database, by OID.
type catalog map[uint32]*pgType

// catalogQuery describes some types in the terms that to_json decides by. It
// returns one row for each attribute of a composite, and one for any other type.
//
// Planning it costs five times as much as running it, so a subquery hides $1 and
// the plan is kept. The offset keeps that plan from reading all of pg_attribute.
const catalogQuery = `select t.oid, t.typname::text, t.typtype::text, t.typdelim::text, t.typoutput::text,
	case when t.typtype = 'd' then t.typbasetype
		when t.typlen = -1 and t.typelem <> 0 then t.typelem
		when t.typtype = 'r' then (select rngsubtype from pg_catalog.pg_range where rngtypid = t.oid)
		else 0 end,
	exists (select from pg_catalog.pg_cast where castsource = t.oid and casttarget = 'pg_catalog.json'::regtype and castmethod = 'f'),
	t.typreceive::oid = 0,
	coalesce(a.attname::text, ''), coalesce(a.atttypid, 0)
from pg_catalog.pg_type t
left join lateral (select attnum, attname, atttypid from pg_catalog.pg_attribute
	where attrelid = t.typrelid and attnum > 0 and not attisdropped offset 0) a on true
where t.oid = any ((select $1::text)::oid[])
order by t.oid, a.attnum`

// firstUserOID is the server's FirstNormalObjectId. to_json ignores casts from
// the types below it.
const firstUserOID = 16384

// A definition is what catalogQuery says about one type.
type definition struct {
	name, class, delimiter, output string
	inner                          uint32 // a domain's base, an array's element or a range's subtype
	castToJSON, noBinaryInput      bool
	attributes                     []attribute
}

type attribute struct {
	name string
	oid  uint32
}

// notBuiltIn returns those types of some columns that only the catalog knows.
func notBuiltIn(columns []pgconn.FieldDescription) (oids []uint32) {
	for _, c := range columns {
		if builtins()[c.DataTypeOID] == nil {
			oids = append(oids, c.DataTypeOID)
		}
	}
	return oids
}

// readCatalog reads the given types and all that they are made of, in one query
// for each level of nesting.
func readCatalog(ctx context.Context, db DB, mode pgx.QueryExecMode, oids []uint32) (catalog, error) {
	definitions := map[uint32]*definition{}
	for len(oids) > 0 {
		if err := readDefinitions(ctx, db, mode, oids, definitions); err != nil {
			return nil, fmt.Errorf("reading types from the catalog: %w", err)
		}
		var next []uint32
		need := func(oid uint32) {
			if oid != 0 && builtins()[oid] == nil && definitions[oid] == nil {
				next = append(next, oid)
			}
		}
		for _, oid := range oids {
			if definitions[oid] == nil {
				definitions[oid] = &definition{name: strconv.FormatUint(uint64(oid), 10)}
			}
			need(definitions[oid].inner)
			for _, a := range definitions[oid].attributes {
				need(a.oid)
			}
		}
		oids = next
	}
	types := catalog{}
	for oid := range definitions {
		types.build(oid, definitions)
	}
	return types, nil
}

// queryInMode runs a query of our own. A caller who chose a mode for theirs may be
// behind a pooler on which the connection's default, for which zero stands, fails.
func queryInMode(ctx context.Context, db DB, mode pgx.QueryExecMode, sql string, args ...any) (pgx.Rows, error) {
	if mode != 0 {
		args = append([]any{mode}, args...)
	}
	return db.Query(ctx, sql, args...)
}

func readDefinitions(ctx context.Context, db DB, mode pgx.QueryExecMode, oids []uint32, definitions map[uint32]*definition) error {
	list := []byte{'{'}
	for _, oid := range oids {
		list = append(strconv.AppendUint(list, uint64(oid), 10), ',')
	}
	list[len(list)-1] = '}'
	rows, err := queryInMode(ctx, db, mode, catalogQuery, string(list))
	if err != nil {
		return err
	}
	var (
		oid uint32
		d   definition
		a   attribute
	)
	targets := []any{&oid, &d.name, &d.class, &d.delimiter, &d.output, &d.inner, &d.castToJSON, &d.noBinaryInput, &a.name, &a.oid}
	_, err = pgx.ForEachRow(rows, targets, func() error {
		if definitions[oid] == nil {
			definitions[oid] = new(d)
		}
		if a.oid != 0 {
			definitions[oid].attributes = append(definitions[oid].attributes, a)
		}
		return nil
	})
	return err
}

// build returns the type with the given OID, and adds it to c. The cases follow
// the order in which to_json tries them.
func (c catalog) build(oid uint32, definitions map[uint32]*definition) *pgType {
	if t := builtins()[oid]; t != nil {
		return t
	}
	if t := c[oid]; t != nil {
		return t
	}
	d, t := definitions[oid], new(pgType)
	c[oid] = t
	switch {
	case d.class == "":
		t.kind, t.refusal, t.mutable = kindRefused, "it is not in the catalog", true
	case d.class == "d":
		*t = *c.build(d.inner, definitions)
	case d.class == "c":
		t.kind, t.mutable = kindComposite, true
		for i, a := range d.attributes {
			t.fields = append(t.fields, field{a.name, appendKey(nil, i, a.name), c.build(a.oid, definitions)})
		}
	case d.class == "p" && d.output != "void_out":
		t.kind, t.refusal = kindRefused, "the server does not say which type it stands for"
	case d.class == "b" && d.inner != 0:
		t.kind, t.elem = kindArray, c.build(d.inner, definitions)
		t.mutable = t.elem.mutable
		if d.output == "int2vectorout" || d.output == "oidvectorout" {
			t.kind = kindVector
		}
	case d.castToJSON && oid >= firstUserOID:
		t.kind, t.refusal = kindRefused, "it has its own cast to json"
	case d.class == "e", d.output == "citextout":
		t.kind = kindString
	case d.class == "r":
		t.kind, t.elem = kindRange, c.build(d.inner, definitions)
	}
	t.oid, t.name, t.delimiter = oid, d.name, ','
	t.noBinaryInput = t.noBinaryInput || d.noBinaryInput // a domain has its base's
	if d.delimiter != "" {
		t.delimiter = d.delimiter[0]
	}
	return t
}
