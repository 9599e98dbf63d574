package pgjson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A table is what a load knows of its destination.
type table struct {
	name    pgx.Identifier
	relname string  // as the server's messages have it
	record  *record // of the columns that are loaded

	// splittable says that several COPY statements do the same as one. They do not
	// if rows refer to later rows, or a trigger runs at the end of a statement.
	splittable     bool
	textOnly       bool
	hasForeignKeys bool
	deferredKeys   string // the deferred foreign keys to check early, as a list in SQL
}

// tableQuery reads the name, the generated columns, and the fields of a table from
// splittable on. Partitions can have triggers and keys of their own, so it looks at the
// table's whole family, but not by pg_partition_tree, which would lock them all.
// A trigger's type has the bits 1 for each row, 2 before, 4 insert.
const tableQuery = `with c as materialized (
	select oid, relname, pg_partition_root(oid) as root,
		case when relkind = 'p'
			then array(select p.oid from pg_catalog.pg_class p where pg_partition_root(p.oid) = pg_partition_root(t.oid))
			else array[oid] end as family
	from pg_catalog.pg_class t where oid = $1::text::regclass)
select relname::text,
	array(select attname::text from pg_catalog.pg_attribute where attrelid = c.oid and attgenerated <> ''),
	not exists (select from pg_catalog.pg_trigger where tgrelid = any(family) and not tgisinternal and tgtype & 4 <> 0 and tgtype & 3 <> 3)
		and not keys.circular,
	keys.present, keys.deferred
from c, lateral (
	select count(*) > 0 as present,
		coalesce(bool_or(confrelid = c.oid or pg_partition_root(confrelid) = root), false) as circular,
		coalesce(string_agg(distinct format('%s.%I', connamespace::regnamespace, conname), ',') filter (where condeferred), '') as deferred
	from pg_catalog.pg_constraint where conrelid = any(family) and contype = 'f') keys`

// openTable begins tx, and reads what loading the table takes.
func openTable(ctx context.Context, tx *transaction, name pgx.Identifier, config *loadConfig) (*table, error) {
	if err := tx.begin(ctx); err != nil {
		return nil, err
	}
	// Describing a query takes no privilege, and its lock keeps the columns as they
	// are until tx ends. It gives a domain as its base type, whose formats it has.
	description, err := tx.conn.PgConn().Prepare(ctx, "", "select * from "+name.Sanitize(), nil)
	if err != nil {
		return nil, err
	}
	t := &table{name: name}
	var generated []string
	err = tx.conn.QueryRow(ctx, tableQuery, pgx.QueryExecModeExec, name.Sanitize()).
		Scan(&t.relname, &generated, &t.splittable, &t.hasForeignKeys, &t.deferredKeys)
	if err != nil {
		return nil, err
	}
	columns, err := chooseColumns(description.Fields, generated, config.columns)
	if err != nil {
		return nil, err
	}
	fields, err := typedFields(ctx, tx.conn, columns)
	if err != nil {
		return nil, err
	}
	t.record = newRecord(fields, rowFrames(len(fields)))
	for _, column := range generated {
		t.record.ignore(column)
	}

	settings := sessionOf(tx.conn).settings
	if !allFields(fields, func(f field) bool { return settings.readable([]byte(f.name)) }) {
		return nil, errNotUTF8
	}
	// Only the text format can have another encoding than the connection.
	t.textOnly = !t.splittable || !settings.utf8 || !allFields(fields, func(f field) bool { return f.typ.receivesBinary() })
	// Checking keys early changes nothing else, unless rows refer to each other, or the
	// caller's transaction has yet to add the rows that they refer to.
	if !t.splittable || tx.nested && !config.checkKeysNow {
		t.deferredKeys = ""
	}
	return t, t.checkKeysEarly(ctx, tx)
}

// checkKeysEarly has deferred foreign keys checked with each statement, while the
// record that breaks one can still be found.
func (t *table) checkKeysEarly(ctx context.Context, tx *transaction) error {
	if t.deferredKeys == "" {
		return nil
	}
	return tx.execute(ctx, "set constraints "+t.deferredKeys+" immediate")
}

// chooseColumns returns the chosen columns, or else all but the generated ones.
func chooseColumns(all []pgconn.FieldDescription, generated, chosen []string) ([]pgconn.FieldDescription, error) {
	var columns []pgconn.FieldDescription
	for _, name := range chosen {
		i := slices.IndexFunc(all, func(c pgconn.FieldDescription) bool { return c.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("it has no column %q", name)
		}
		columns = append(columns, all[i])
	}
	if len(chosen) == 0 {
		columns = slices.DeleteFunc(all, func(c pgconn.FieldDescription) bool { return slices.Contains(generated, c.Name) })
	}
	if len(columns) == 0 {
		return nil, errors.New("it has no columns to load")
	}
	return columns, nil
}

func typedFields(ctx context.Context, db DB, columns []pgconn.FieldDescription) ([]field, error) {
	types, err := readCatalog(ctx, db, pgx.QueryExecModeExec, notBuiltIn(columns))
	if err != nil {
		return nil, err
	}
	fields := make([]field, len(columns))
	for i, c := range columns {
		fields[i] = field{name: c.Name, typ: cmp.Or(builtins()[c.DataTypeOID], types[c.DataTypeOID])}
	}
	return fields, nil
}

// allFields reports whether fields, and those of the composites in them, all pass a test.
func allFields(fields []field, test func(field) bool) bool {
	for _, f := range fields {
		inner := f.typ
		for inner.elem != nil {
			inner = inner.elem
		}
		if !test(f) || !allFields(inner.fields, test) {
			return false
		}
	}
	return true
}

// copySQL returns the statement that takes rows in a format.
func (t *table) copySQL(format copyFormat) string {
	columns := make([]string, len(t.record.slots))
	for i, s := range t.record.slots {
		columns[i] = pgx.Identifier{s.name}.Sanitize()
	}
	options := "format binary"
	if format == copyText {
		options = "format text, encoding 'UTF8'"
	}
	return fmt.Sprintf("copy %s (%s) from stdin (%s)", t.name.Sanitize(), strings.Join(columns, ", "), options)
}
