package pgjson

import (
	"bytes"
	"database/sql/driver"
	"encoding"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/wire"
	"github.com/briskgo/brisk/json"
)

// A goValue says that a target's JSON comes from a Go type that means something else by it.
type goValue struct {
	base64      bool // a []byte, for a bytea
	nanoseconds bool // a time.Duration, for an interval
	sqlNull     bool // an object such as {"String":"x","Valid":true}
}

// adapt prepares r for the JSON of a Go type.
func (r *record) adapt(goType reflect.Type) error {
	goType = unwrap(goType)
	switch {
	case marshalsItself(goType):
		return nil
	case goType.Kind() == reflect.Struct:
		return r.adaptToStruct(goType)
	case goType.Kind() == reflect.Map:
		goType = goType.Elem()
	case goType.Kind() != reflect.Interface:
		return nil // it is no object, as its first value will show
	}
	for i := range r.slots {
		if err := r.slots[i].adapt(goType); err != nil {
			return err
		}
	}
	return nil
}

// namingRules say whether a field with a JSON name fills a column. Each has its turn
// before the next, so that no field takes a column which another names more exactly.
var namingRules = []func(f reflect.StructField, name, column string) bool{
	func(f reflect.StructField, _, column string) bool { return dbName(f) == column },
	func(_ reflect.StructField, name, column string) bool { return name == column },
	func(_ reflect.StructField, name, column string) bool {
		return strings.EqualFold(squeeze(name), squeeze(column))
	},
}

// dbName returns the name in a field's db tag, without the options that may follow it.
func dbName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("db"), ",")
	return name
}

func (r *record) adaptToStruct(goType reflect.Type) error {
	resolved := new(layout.Config).Struct(goType)
	fields := resolved.Fields
	placed, taken := make([]bool, len(fields)), make([]bool, len(r.slots))
	for _, matches := range namingRules {
		for n, f := range fields {
			declared := goType.FieldByIndex(f.Index)
			for i := range r.slots {
				if placed[n] || taken[i] || dbName(declared) == "-" || !matches(declared, f.Name, r.slots[i].name) {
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
	}
	if err := r.checkHiddenFields(goType, taken); err != nil {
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
// but is left out of the JSON, as a password's hash often is. Its value would be lost.
func (r *record) checkHiddenFields(goType reflect.Type, taken []bool) error {
	for _, f := range reflect.VisibleFields(goType) {
		isHidden := f.IsExported() && f.Tag.Get("json") == "-" && f.Tag.Get("brisk") != "unknown"
		if !isHidden || dbName(f) == "-" {
			continue
		}
		for i := range r.slots {
			column := r.slots[i].name
			for _, matches := range namingRules {
				if !taken[i] && matches(f, f.Name, column) {
					return fmt.Errorf(`column %q would be NULL, since the field %s is tagged json:"-": `+
						`load a struct without that tag, or add db:"-" to leave the field out`, column, f.Name)
				}
			}
		}
	}
	return nil
}

func squeeze(name string) string { return strings.ReplaceAll(name, "_", "") }

func (s *slot) adapt(goType reflect.Type) error {
	if err := s.target.adapt(goType); err != nil {
		return fmt.Errorf("column %q: %w", s.name, err)
	}
	return nil
}

// adapt prepares t for the JSON of a Go type.
func (t *target) adapt(goType reflect.Type) error {
	goType = unwrap(goType)
	switch {
	case marshalsItself(goType):
	case goType.PkgPath() == "database/sql" && strings.HasPrefix(goType.Name(), "Null"):
		t.sqlNull = true
		return t.adapt(goType.Field(0).Type)
	case t.isJSON() && isBytes(goType):
		return errors.New("a []byte would be stored as a string of base64: use json.RawMessage")
	case t.isJSON():
	case t.record != nil:
		return t.record.adapt(goType)
	case t.elements != nil:
		return t.elements.adapt(innermostElement(goType))
	case goType.Kind() == reflect.Interface && (t.kind == kindBytea || t.kind == kindInterval):
		return fmt.Errorf("the JSON of an interface does not show what it means for a %s: use a []byte, a time.Duration or a string", t.name)
	case t.kind == kindBytea && isBytes(goType):
		t.base64 = true
	case t.kind == kindInterval && goType == reflect.TypeFor[time.Duration]():
		t.nanoseconds = true
	case reflect.PointerTo(goType).Implements(reflect.TypeFor[driver.Valuer]()):
		return fmt.Errorf("%v has a Value method, which is not called: give it MarshalJSON or MarshalText", goType)
	}
	return nil
}

// unwrap returns the type behind pointers and Optionals, whose JSON is null or that type's.
func unwrap(goType reflect.Type) reflect.Type {
	for {
		switch {
		case goType.Kind() == reflect.Pointer && goType.Elem() != goType:
			goType = goType.Elem()
		case layout.IsOptional(goType):
			goType = goType.Field(0).Type
		default:
			return goType
		}
	}
}

// innermostElement returns the type of the elements of a list, or of a list of lists.
func innermostElement(goType reflect.Type) reflect.Type {
	for range maxDimensions {
		isList := goType.Kind() == reflect.Slice || goType.Kind() == reflect.Array
		if !isList || isBytes(goType) || marshalsItself(goType) {
			break
		}
		goType = unwrap(goType.Elem())
	}
	return goType
}

func isBytes(goType reflect.Type) bool {
	return goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Uint8
}

func marshalsItself(goType reflect.Type) bool {
	pointer := reflect.PointerTo(goType)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// appendGoValue appends a []byte or a time.Duration, given its JSON.
func (e *recordEncoder) appendGoValue(dst []byte, i int, t *target) ([]byte, int) {
	offset := e.scanner.Offset(i)
	text, i := e.scalarText(i)
	var err error
	switch {
	case t.nanoseconds:
		dst, err = e.appendDuration(dst, text)
	case e.format == copyBinary:
		dst, err = base64.StdEncoding.AppendDecode(dst, text)
	default:
		e.scratch, err = base64.StdEncoding.AppendDecode(e.scratch[:0], text)
		dst = hex.AppendEncode(append(dst, `\x`...), e.scratch)
	}
	if err != nil && i != wire.Failed {
		return dst, e.fail(offset, err)
	}
	return dst, i
}

func (e *recordEncoder) appendDuration(dst, nanoseconds []byte) ([]byte, error) {
	n, err := strconv.ParseInt(string(nanoseconds), 10, 64)
	v := interval{micros: time.Duration(n).Microseconds()}
	if e.format == copyText {
		return v.appendPostgres(dst), err
	}
	return v.appendBinary(dst), err
}

// appendSQLNull appends one of the Null types of database/sql, given its JSON. They
// all have the value first, and then Valid.
func (e *recordEncoder) appendSQLNull(dst []byte, i int, t *target, in *frame) ([]byte, int) {
	s := &e.scanner
	start := s.Offset(i)
	object, i := s.Raw(i)
	if !bytes.HasSuffix(object, []byte(`"Valid":true}`)) {
		return append(dst, in.null...), i
	}
	value := *t
	value.sqlNull = false
	dst, i = e.appendValue(dst, s.Seek(start+bytes.IndexByte(object, ':')+1), &value, in)
	if i == wire.Failed {
		return dst, i
	}
	return dst, s.Seek(start + len(object))
}
