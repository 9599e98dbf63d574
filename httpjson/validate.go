package httpjson

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/text"
)

// check applies the Validate option to v, which is a pointer.
func (cfg *config) check(v any) error {
	if cfg.validate == nil {
		return nil
	}
	err := cfg.validateWithin(v)
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Problem](err); ok && own != nil {
		return own
	}
	if status := httpstream.StatusOf(err); status == http.StatusServiceUnavailable {
		return &Problem{Status: status, Err: err} // the client is not to blame
	}
	problem := &Problem{Status: http.StatusUnprocessableEntity, Err: err}
	problem.listFaults(cfg.appendFaults(nil, err, reflect.TypeOf(v), ""))
	return problem
}

// validateWithin calls the check with v. go-playground/validator's Struct refuses
// all but a struct, and is then given each struct in v, such as those of a list.
func (cfg *config) validateWithin(v any) error {
	err := cfg.validate(v)
	if !isNotAStruct(err) {
		return err
	}
	return errors.Join(cfg.validateStructs(nil, reflect.ValueOf(v), nil)...)
}

func isNotAStruct(err error) bool {
	t := reflect.TypeOf(err)
	return t != nil && t.Kind() == reflect.Pointer && t.Elem().Name() == "InvalidValidationError"
}

// validateStructs appends an error for each struct that the check refuses in v,
// which lies at path.
func (cfg *config) validateStructs(errs []error, v reflect.Value, path text.Path) []error {
	if len(errs) >= maxFaults || !v.IsValid() || !mayHoldStruct(v.Type()) {
		return errs
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return cfg.validateStructs(errs, v.Elem(), path)
	case reflect.Struct:
		if v.CanAddr() {
			v = v.Addr()
		}
		if err := cfg.validate(v.Interface()); err != nil && !isNotAStruct(err) { // a time.Time is none to it
			errs = append(errs, &placedError{err, v.Type(), path.Pointer()})
		}
	default:
		for key, element := range v.Seq2() {
			errs = cfg.validateStructs(errs, element, append(path, fmt.Sprint(key)))
		}
	}
	return errs
}

// mayHoldStruct saves a walk through long lists of numbers or strings.
func mayHoldStruct(t reflect.Type) bool {
	const enough = 8 // levels; a type may contain itself
	for range enough {
		switch t.Kind() {
		case reflect.Struct, reflect.Interface:
			return true
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			t = t.Elem()
		default:
			return false
		}
	}
	return true
}

// A placedError is about a part of the request.
type placedError struct {
	error
	typ     reflect.Type
	pointer string
}

func (e *placedError) Unwrap() error { return e.error }

// A fault is an entry in a problem's "errors" member, as in RFC 9457's example.
type fault struct {
	Detail  string `json:"detail"`
	Pointer string `json:"pointer,omitempty"`
}

// maxFaults bounds the list, which a client could otherwise make far longer than
// its request.
const maxFaults = 100

// listFaults gives p the faults, and makes the first its detail.
func (p *Problem) listFaults(faults []fault) {
	faults = faults[:min(len(faults), maxFaults)]
	for i, f := range faults {
		faults[i] = fault{shortDetail(f.Detail), shortPointer(f.Pointer)}
	}
	p.Detail = faults[0].Detail
	p.Pointer = faults[0].Pointer
	p.Extensions = map[string]any{"errors": faults}
}

// A fieldError is what we need of go-playground/validator's FieldError. Its own
// text would show the client the names of Go types.
type fieldError interface {
	StructNamespace() string // as in "Order.Items[2].Count"
	Tag() string
	Param() string
}

// appendFaults appends at least one fault for err, which is about a value of type t
// at pointer.
func (cfg *config) appendFaults(faults []fault, err error, t reflect.Type, pointer string) []fault {
	if placed, ok := err.(*placedError); ok { //nolint:errorlint // never wrapped
		return cfg.appendFaults(faults, placed.error, placed.typ, placed.pointer)
	}
	if field, ok := err.(fieldError); ok {
		rule := strings.TrimSuffix(field.Tag()+"="+field.Param(), "=")
		return append(faults, fault{fmt.Sprintf("the value breaks the rule %q", rule), pointer + cfg.pointerTo(field.StructNamespace(), t)})
	}
	parts := partsOf(err)
	if len(parts) == 0 {
		return append(faults, fault{err.Error(), pointer})
	}
	for _, part := range parts {
		if len(faults) < maxFaults {
			faults = cfg.appendFaults(faults, part, t, pointer)
		}
	}
	return faults
}

// partsOf returns the errors that err is a list of, if it is one.
func partsOf(err error) (parts []error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	for ; err != nil; err = errors.Unwrap(err) {
		list := reflect.ValueOf(err) // validator.ValidationErrors, which we cannot name
		if list.Kind() != reflect.Slice || !list.Type().Elem().Implements(reflect.TypeFor[error]()) {
			continue
		}
		for i := range min(list.Len(), maxFaults) {
			if part, ok := list.Index(i).Interface().(error); ok {
				parts = append(parts, part)
			}
		}
		return parts
	}
	return nil
}
