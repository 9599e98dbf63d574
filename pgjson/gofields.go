package pgjson

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/briskgo/brisk/internal/layout"
)

// This file matches the fields of Copy's structs to columns.

// A namingRule says whether a field, which has the name jsonName in JSON, fills a column.
type namingRule func(f reflect.StructField, jsonName, column string) bool

// Each of namingRules has its turn before the next, so that no field takes a column
// which another names more exactly.
var namingRules = []namingRule{
	func(f reflect.StructField, _, column string) bool { return dbName(f) == column },
	func(_ reflect.StructField, jsonName, column string) bool { return jsonName == column },
	func(_ reflect.StructField, jsonName, column string) bool { return isAlike(jsonName, column) },
	func(f reflect.StructField, _, column string) bool { return isAlike(f.Name, column) },
}

// dbName returns the name in a field's db tag, without the options that may follow it.
func dbName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("db"), ",")
	return name
}

// isExcluded reports whether a field, or a struct that embeds it in goType, is tagged db:"-".
func isExcluded(goType reflect.Type, index []int) bool {
	for depth := range index {
		if dbName(goType.FieldByIndex(index[:depth+1])) == "-" {
			return true
		}
	}
	return false
}

// isAlike reports whether two names differ only in case and underscores.
func isAlike(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// freeSlot returns the first slot that is not taken and that a rule gives to f, or -1.
func (r *record) freeSlot(f reflect.StructField, jsonName string, matches namingRule, taken []bool) int {
	for i := range r.slots {
		if !taken[i] && matches(f, jsonName, r.slots[i].name) {
			return i
		}
	}
	return -1
}

func (r *record) adaptToStruct(goType reflect.Type) error {
	r.goStruct = goType
	resolved := new(layout.Config).Struct(goType)
	fields := resolved.Fields
	placed := make([]bool, len(fields))
	taken := make([]bool, len(r.slots))
	for _, rule := range namingRules {
		for n, f := range fields {
			i := r.freeSlot(goType.FieldByIndex(f.Index), f.Name, rule, taken)
			if placed[n] || i < 0 || isExcluded(goType, f.Index) {
				continue
			}
			placed[n], taken[i] = true, true
			r.assign(f.Name, i)
			if f.Format != "" { // its tag says how it is written
				continue
			}
			if err := r.slots[i].adapt(f.Type); err != nil {
				return err
			}
		}
	}
	if err := r.checkHiddenFields(goType, &resolved, taken); err != nil {
		return err
	}
	if len(r.slots) > 0 && !slices.Contains(placed, true) && resolved.Rest == nil {
		return fmt.Errorf("no exported field of %v matches a column, so all would be NULL", goType)
	}
	for n, f := range fields {
		if !placed[n] && r.columnFor(f.Name) != "" {
			delete(r.members, f.Name) // a db tag keeps it from the column of its name
		}
	}
	return nil
}

// checkHiddenFields refuses a field that is meant for a slot which no other has taken,
// but is not among those that JSON has. Its value would be lost. A password's hash is
// often hidden by its tag, and the ID of an embedded struct by another ID.
func (r *record) checkHiddenFields(goType reflect.Type, resolved *layout.Struct, taken []bool) error {
	for _, f := range declaredFields(goType, nil) {
		if !f.IsExported() || isExcluded(goType, f.Index) || isInJSON(f, resolved) {
			continue
		}
		for _, rule := range namingRules {
			i := r.freeSlot(f, f.Name, rule, taken)
			if i >= 0 {
				return fmt.Errorf(`column %q would be NULL, since json:"-" or a field of the same name keeps %s out of the JSON: `+
					`give it a JSON name of its own, or add db:"-" to leave it out`, r.slots[i].name, f.Name)
			}
		}
	}
	return nil
}

// isInJSON reports whether f is one of a struct's members, lies inside one, or holds one.
func isInJSON(f reflect.StructField, resolved *layout.Struct) bool {
	overlaps := func(member layout.Field) bool {
		n := min(len(f.Index), len(member.Index))
		return slices.Equal(f.Index[:n], member.Index[:n])
	}
	return slices.ContainsFunc(resolved.Fields, overlaps) || resolved.Rest != nil && overlaps(*resolved.Rest)
}

// declaredFields returns the fields of a struct, with those of embedded structs in
// their place. Unlike [reflect.VisibleFields], it includes those that others shadow.
// outer has the structs that this one is embedded in.
func declaredFields(goType reflect.Type, outer []reflect.Type) (fields []reflect.StructField) {
	if slices.Contains(outer, goType) {
		return nil
	}
	for f := range goType.Fields() {
		inner := layout.Content(f.Type)
		if !f.Anonymous || inner.Kind() != reflect.Struct {
			fields = append(fields, f)
			continue
		}
		for _, embedded := range declaredFields(inner, append(outer, goType)) {
			embedded.Index = slices.Concat(f.Index, embedded.Index)
			fields = append(fields, embedded)
		}
	}
	return fields
}

// appendStructTypes appends the structs that r and its composites come from.
func (r *record) appendStructTypes(types []reflect.Type) []reflect.Type {
	if r.goStruct != nil {
		types = append(types, r.goStruct)
	}
	for i := range r.slots {
		t := &r.slots[i].target
		for t.elements != nil {
			t = t.elements
		}
		if t.record != nil {
			types = t.record.appendStructTypes(types)
		}
	}
	return types
}
