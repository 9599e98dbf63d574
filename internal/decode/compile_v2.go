package decode

import (
	"reflect"
	"slices"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/method"
)

// leavesToStandard reports whether, by json/v2's rules, the values of a plan are
// left to the standard package: because they are always an error, are rare, or
// have a function in the call's Unmarshalers.
func (e *Engine) leavesToStandard(pl *plan) bool {
	t := pl.typ
	switch {
	case e.intercepts(t):
		return true
	case pl.isKey:
		return false
	case t == durationType && !e.Flags.Has(behavior.FormatDurationAsNano):
		return true
	case pl.quoted:
		return !e.isQuotedNumber(t)
	case e.methodOf(pl.variant) != method.None:
		return false
	}

	switch pl.kind {
	case reflect.Array:
		return e.isBytes(t) && !e.Flags.Has(behavior.FormatByteArrayAsArray)
	case reflect.Map:
		return !e.isUsualKey(t.Key())
	case reflect.Interface:
		// There the standard package takes its general way, which wants numbers in strings.
		general := t != anyType || e.Flags.Has(behavior.AllowDuplicateNames)
		return general && e.Flags.Has(behavior.StringifyNumbers) || slices.ContainsFunc(dynamicTypes, e.intercepts)
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return true
	}
	return false
}

// dynamicTypes are those that decoding puts in an empty interface.
var dynamicTypes = []reflect.Type{
	anyType, reflect.TypeFor[bool](), reflect.TypeFor[string](), reflect.TypeFor[float64](),
	reflect.TypeFor[map[string]any](), reflect.TypeFor[[]any](),
}

// intercepts reports whether the call's Unmarshalers have a function for t. Each
// takes a pointer, or an interface that a pointer may implement.
func (e *Engine) intercepts(t reflect.Type) bool {
	return slices.ContainsFunc(e.intercepted, func(taken reflect.Type) bool {
		return reflect.PointerTo(t).AssignableTo(taken)
	})
}

// isQuotedNumber reports whether the "string" option does no more to a field of type t than quote a number.
func (e *Engine) isQuotedNumber(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && !e.Flags.Has(behavior.StringifyWithLegacySemantics) {
		t = t.Elem()
	}
	return isNumeric(t.Kind()) && e.Config.Unmarshals(t) == method.None
}

// isUsualKey reports whether t is a string, a number, or a type whose only method is UnmarshalText.
func (e *Engine) isUsualKey(t reflect.Type) bool {
	if t == durationType || e.intercepts(t) {
		return false
	}
	kind := e.Config.Unmarshals(t)
	return kind == method.Text || kind == method.None && layout.Scalar(t.Kind()) && t.Kind() != reflect.Bool
}

// isBytes reports whether a slice or array type is read from base64.
func (e *Engine) isBytes(t reflect.Type) bool {
	elem := t.Elem()
	return elem.Kind() == reflect.Uint8 && (!e.V2 || elem.PkgPath() == "" || e.Flags.Has(behavior.FormatBytesWithLegacySemantics))
}
