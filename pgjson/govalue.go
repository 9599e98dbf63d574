package pgjson

import (
	"database/sql/driver"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/json"
)

// A goValue says that a target's JSON comes from a Go type that means something else by it.
type goValue struct {
	base64      bool // a []byte, for a bytea
	byteArray   bool // such as a [16]byte, whose JSON is a list of numbers, for a bytea or a uuid
	nanoseconds bool // a time.Duration, for an interval
	sqlNull     bool // an object such as {"String":"x","Valid":true}
}

// isScalar reports whether the value is one for appendGoScalar.
func (v goValue) isScalar() bool { return v.base64 || v.byteArray || v.nanoseconds }

// adapt prepares r for the JSON of a Go type.
func (r *record) adapt(goType reflect.Type) error {
	goType = layout.Content(goType)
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

func (s *slot) adapt(goType reflect.Type) error {
	if err := s.target.adapt(goType); err != nil {
		return fmt.Errorf("column %q: %w", s.name, err)
	}
	return nil
}

// adapt prepares t for the JSON of a Go type.
func (t *target) adapt(goType reflect.Type) error {
	goType = layout.Content(goType)
	switch {
	case marshalsItself(goType):
	case goType.PkgPath() == "database/sql" && strings.HasPrefix(goType.Name(), "Null"):
		t.sqlNull = true
		return t.adapt(goType.Field(0).Type)
	case t.isJSON() && isByteSlice(goType):
		return errors.New("a []byte would be stored as a string of base64: use json.RawMessage")
	case t.kind == kindString && isByteSlice(goType):
		return errors.New("a []byte would be stored as base64: use a string")
	case t.isJSON():
	case t.record != nil:
		return t.record.adapt(goType)
	case t.elements != nil:
		return t.elements.adapt(innermostElement(goType))
	case goType.Kind() == reflect.Interface && (t.kind == kindBytea || t.kind == kindInterval):
		return fmt.Errorf("the JSON of an interface does not show what it means for a %s: use a []byte, a time.Duration or a string", t.name)
	case t.kind == kindBytea && isByteSlice(goType):
		t.base64 = true
	case (t.kind == kindBytea || t.kind == kindUUID) && isByteArray(goType):
		t.byteArray = true
	case t.kind == kindInterval && goType == reflect.TypeFor[time.Duration]():
		t.nanoseconds = true
	case t.kind == kindInterval && goType.Kind() == reflect.Int64 && goType.PkgPath() != "":
		return fmt.Errorf("%v would be taken for seconds: use a time.Duration or a string", goType)
	case reflect.PointerTo(goType).Implements(reflect.TypeFor[driver.Valuer]()):
		return fmt.Errorf("%v has a Value method, which is not called: give it MarshalJSON or MarshalText", goType)
	}
	return nil
}

// innermostElement returns the type of the elements of a list, or of a list of lists.
func innermostElement(goType reflect.Type) reflect.Type {
	for range maxDimensions {
		isList := goType.Kind() == reflect.Slice || goType.Kind() == reflect.Array
		if !isList || isByteSlice(goType) || isByteArray(goType) || marshalsItself(goType) {
			break
		}
		goType = layout.Content(goType.Elem())
	}
	return goType
}

func isByteSlice(goType reflect.Type) bool {
	return goType.Kind() == reflect.Slice && isByte(goType.Elem())
}

func isByteArray(goType reflect.Type) bool {
	return goType.Kind() == reflect.Array && isByte(goType.Elem())
}

// isByte is false for an enum of that size whose JSON is its name.
func isByte(goType reflect.Type) bool {
	return goType.Kind() == reflect.Uint8 && !marshalsItself(goType)
}

func marshalsItself(goType reflect.Type) bool {
	pointer := reflect.PointerTo(goType)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}
