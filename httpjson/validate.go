package httpjson

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/httpstream"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/text"
)

// check applies the Validate option to v, which is a pointer.
func (cfg *config) check(v any) error {
	if cfg.validate == nil {
		return nil
	}
	err := cfg.validate(v)
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*Problem](err); ok && own != nil {
		return own
	}
	if status := httpstream.StatusOf(err); status == http.StatusServiceUnavailable || isValidatorMisuse(err) {
		return &Problem{Status: status, Err: err} // the client is not to blame
	}
	problem := &Problem{Status: http.StatusUnprocessableEntity, Err: err}
	problem.listFaults(cfg.appendFaults(nil, err, reflect.TypeOf(v)))
	return problem
}

// isValidatorMisuse reports whether err is go-playground/validator's refusal of a
// value that is no struct.
func isValidatorMisuse(err error) bool {
	t := reflect.TypeOf(err)
	return t.Kind() == reflect.Pointer && t.Elem().Name() == "InvalidValidationError"
}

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

// appendFaults appends at least one fault for err, which is about a value of type t.
func (cfg *config) appendFaults(faults []fault, err error, t reflect.Type) []fault {
	if field, ok := err.(fieldError); ok {
		rule := strings.TrimSuffix(field.Tag()+"="+field.Param(), "=")
		return append(faults, fault{fmt.Sprintf("the value breaks the rule %q", rule), cfg.pointerTo(field.StructNamespace(), t)})
	}
	parts := partsOf(err)
	if len(parts) == 0 {
		return append(faults, fault{Detail: err.Error()})
	}
	for _, part := range parts {
		if len(faults) < maxFaults {
			faults = cfg.appendFaults(faults, part, t)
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

// pointerTo turns a path of Go names in a value of type t, such as
// "Order.Items[2].Count", into a JSON Pointer. Where the type does not tell how
// the path goes on, as in an interface, it points to the value around.
func (cfg *config) pointerTo(namespace string, t reflect.Type) string {
	var path text.Path
	rest := strings.TrimPrefix(namespace, contentOf(t).Name())
	for rest != "" {
		t = contentOf(t)
		var step string
		step, rest = cutGoStep(rest)
		switch t.Kind() {
		case reflect.Slice, reflect.Array, reflect.Map:
			path = append(path, step)
			t = t.Elem()
		case reflect.Struct:
			field, ok := t.FieldByName(step)
			if !ok {
				return path.Pointer()
			}
			if name := cfg.jsonName(field); name != "" {
				path = append(path, name)
			}
			t = field.Type
		default:
			return path.Pointer()
		}
	}
	return path.Pointer()
}

// cutGoStep cuts ".Name" or "[key]" from the start of a path.
func cutGoStep(path string) (step, rest string) {
	if inside, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inside, "]")
		return step, rest
	}
	path = strings.TrimPrefix(path, ".")
	end := strings.IndexAny(path, ".[")
	if end < 0 {
		return path, ""
	}
	return path[:end], path[end:]
}

// contentOf returns the type inside any pointers and Optionals.
func contentOf(t reflect.Type) reflect.Type {
	for {
		switch {
		case t.Kind() == reflect.Pointer:
			t = t.Elem()
		case layout.IsOptional(t):
			t = t.Field(0).Type
		default:
			return t
		}
	}
}

// jsonName returns the key of a field, or "" for one whose fields are promoted.
func (cfg *config) jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	switch {
	case name != "":
		return name
	case field.Anonymous && contentOf(field.Type).Kind() == reflect.Struct:
		return ""
	}
	if rename := bridge.PartsOf(cfg.codec).Records.Engine.Config.Rename; rename != nil {
		return rename(field.Name)
	}
	return field.Name
}
