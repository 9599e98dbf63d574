package json

import (
	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/layout"
)

// An Optional is a field that tells three cases apart: its key was absent, its
// value was null, or it was set. The zero Optional is absent.
//
// Tag the field omitzero to leave it out when it is absent. Otherwise it is then
// written as null. It works in the same way under encoding/json and its v2.
//
// It is also a query argument and a scan target for database/sql and pgx, and
// go-playground/validator applies a field's rules to its value.
type Optional[T any] struct {
	// The engine reads and writes these two directly.
	value T
	state uint8
}

// Some returns an Optional that is set to v.
func Some[T any](v T) Optional[T] { return Optional[T]{v, layout.Set} }

// Null returns an Optional that is null.
func Null[T any]() Optional[T] { return Optional[T]{state: layout.Null} }

// Get returns the value, and reports whether o is set. If not, the value is zero.
func (o Optional[T]) Get() (v T, set bool) { return o.value, o.state == layout.Set }

// IsNull reports whether o is null.
func (o Optional[T]) IsNull() bool { return o.state == layout.Null }

// IsPresent reports whether o is set or null: whether a patch should touch its target.
func (o Optional[T]) IsPresent() bool { return o.state != layout.Absent }

// IsZero reports whether o is absent.
func (o Optional[T]) IsZero() bool { return o.state == layout.Absent }

// Apply patches *target: it stores the value if o is set, stores the zero T if
// o is null, and does nothing if o is absent.
func (o Optional[T]) Apply(target *T) {
	if o.state != layout.Absent {
		*target = o.value
	}
}

// verbatim leaves the escaping of HTML to whoever called MarshalJSON.
var verbatim = Codec{style: encode.NoHTMLEscape}

// MarshalJSON returns the JSON for the value if o is set, and else null.
func (o Optional[T]) MarshalJSON() ([]byte, error) { return verbatim.Marshal(&o) }

// UnmarshalJSON makes o null or sets it.
func (o *Optional[T]) UnmarshalJSON(data []byte) error { return Unmarshal(data, o) }

// ValidatorValue has go-playground/validator treat o as it treats a *T, which is
// nil unless o is set. So omitempty skips the rules for absent and null, but not
// for a zero that was sent.
func (o Optional[T]) ValidatorValue() any {
	if o.state != layout.Set {
		return (*T)(nil)
	}
	return &o.value
}
