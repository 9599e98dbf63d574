package difftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/briskgo/brisk/internal/behavior"
)

var timeType = reflect.TypeFor[time.Time]()

// Dump writes v much as Go source would, without its zero fields. Unlike
// reflect.DeepEqual it tells 0 from -0 and equates NaNs. It follows pointers,
// up to a depth that only cycles and tests of the nesting limit reach.
func Dump(v any) string { return dump(reflect.ValueOf(&v).Elem(), 0) }

const maxDumpDepth = 100

func dump(v reflect.Value, depth int) string {
	if depth++; depth > maxDumpDepth {
		return "..."
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return "&" + dump(v.Elem(), depth)
	case reflect.Interface:
		return typeName(v.Elem().Type()) + "(" + dump(addressable(v.Elem()), depth) + ")"
	case reflect.Struct:
		return dumpStruct(v, depth)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
			return quote(string(v.Bytes()))
		}
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = dump(v.Index(i), depth)
		}
		return braces(parts)
	case reflect.Map:
		var parts []string
		for k, elem := range v.Seq2() {
			parts = append(parts, dump(addressable(k), depth)+": "+dump(addressable(elem), depth))
		}
		slices.Sort(parts)
		return braces(parts)
	case reflect.String:
		return quote(v.String())
	case reflect.Func, reflect.Chan:
		return v.Kind().String()
	}
	return fmt.Sprintf("%#v", v)
}

func dumpStruct(v reflect.Value, depth int) string {
	if v.Type() == timeType {
		t := v.Interface().(time.Time)
		return t.Format(time.RFC3339Nano) + " " + strconv.Quote(t.Location().String())
	}
	var parts []string
	for i := range v.NumField() {
		if f := field(v, i); !f.IsZero() || f.CanFloat() && 1/f.Float() < 0 {
			parts = append(parts, v.Type().Field(i).Name+": "+dump(f, depth))
		}
	}
	return braces(parts)
}

func braces(parts []string) string { return "{" + strings.Join(parts, ", ") + "}" }

func quote(s string) string {
	if strconv.CanBackquote(s) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

var typeNameCleaner = strings.NewReplacer(`"json:\"`, "`json:\"", `\""`, "\"`", "interface {}", "any", "difftest.", "")

func typeName(t reflect.Type) string { return typeNameCleaner.Replace(fmt.Sprint(t)) }

// addressable returns a copy of v that can be set.
func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// field returns a field of an addressable struct, settable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// isReachable reports whether JSON can get at the field or at fields within it.
func isReachable(f reflect.StructField) bool { return f.IsExported() || f.Anonymous }

// describe writes what the two libraries' errors must have in common.
func describe(err error) string {
	if err == nil {
		return "no error"
	}
	text := "error"
	if t := reflect.TypeOf(err); t.Kind() == reflect.Pointer && token.IsExported(t.Elem().Name()) {
		text = t.String()
	}
	for _, known := range []error{io.EOF, io.ErrUnexpectedEOF, errRefused, ErrBroken} {
		if err == known { //nolint:errorlint // callers compare these with ==
			return "the error " + strconv.Quote(known.Error())
		} else if errors.Is(err, known) && (behavior.ErrorFieldsAreMatched || known == errRefused) { //nolint:errorlint // as above
			text += " around " + strconv.Quote(known.Error())
		}
	}
	if behavior.ErrorFieldsAreMatched {
		text += " " + quote(err.Error()) + describeFields(err)
	} else if !errors.As(err, new(*json.UnmarshalTypeError)) {
		text += " " + quote(err.Error())
	}
	return text
}

func describeFields(err error) string {
	switch e := err.(type) { //nolint:errorlint // the outermost type is the one promised
	case *json.SyntaxError:
		return fmt.Sprintf(" Offset=%d", e.Offset)
	case *json.UnmarshalTypeError:
		return fmt.Sprintf(" Offset=%d Value=%q Struct=%q Field=%q Err=(%s)", e.Offset, e.Value, e.Struct, e.Field, describe(errors.Unwrap(e)))
	case *json.MarshalerError:
		return fmt.Sprintf(" Err=(%s)", describe(e.Err))
	case *json.UnsupportedValueError:
		return fmt.Sprintf(" Value=%v", e.Value.Kind())
	}
	return describeV2Fields(err)
}
