package pgjson

import (
	"fmt"
	"slices"
)

// A shape holds the ways in which rows differ from what row_to_json makes of them.
// The fields are those of a [Responder].
type shape struct {
	fieldNames          func(string) string
	bigNumbersAsStrings bool
	bareJSON            bool
}

// setShape applies a shape to columns that have their types.
func (e *encoder) setShape(s shape) error {
	e.quoteBigNumbers = s.bigNumbersAsStrings
	if s.bareJSON && len(e.columns) == 1 && e.columns[0].typ.isJSON() {
		e.bare = true
		e.columns[0].key = nil
		return nil
	}
	if s.fieldNames == nil {
		return nil
	}
	fields := make([]field, len(e.columns))
	for i, c := range e.columns {
		fields[i] = c.field
	}
	if err := rename(fields, s.fieldNames); err != nil {
		return err
	}
	for i, f := range fields {
		e.columns[i].field = f
	}
	return nil
}

// rename gives fields, and those of the composites in them, the keys that a rule
// makes of their names.
func rename(fields []field, rule func(string) string) error {
	renamedFrom := make(map[string]string, len(fields))
	for i := range fields {
		f := &fields[i]
		name := rule(f.name)
		if other, taken := renamedFrom[name]; taken && other != f.name {
			// Most readers would keep only one of the two values.
			return &ColumnError{Column: f.name, Err: fmt.Errorf("FieldNames calls both it and %q %q", other, name)}
		}
		renamedFrom[name] = f.name
		typ, err := renamed(f.typ, rule)
		if err != nil {
			return err
		}
		f.key, f.typ = appendKey(nil, i, name), typ
	}
	return nil
}

// renamed returns t, or a copy of it in which composites have their fields renamed.
func renamed(t *pgType, rule func(string) string) (_ *pgType, err error) {
	if !t.mutable { // so it holds no composite
		return t, nil
	}
	clone := *t
	if t.elem != nil {
		clone.elem, err = renamed(t.elem, rule)
		return &clone, err
	}
	clone.fields = slices.Clone(t.fields)
	return &clone, rename(clone.fields, rule)
}
