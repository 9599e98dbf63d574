package layout

import (
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A Config holds the choices that apply to decoding and encoding alike. Its
// zero value does as encoding/json does.
type Config struct {
	V2 bool // go by the rules of encoding/json/v2

	Rename         func(goName string) string // for fields that no tag names
	TimeFormat     string
	DurationFormat string
	Converters     map[reflect.Type]Converter
	Unions         map[reflect.Type]Union // by interface type
}

// IsStandard reports whether c has no choice that the standard packages lack.
func (c *Config) IsStandard() bool {
	return c.Rename == nil && c.TimeFormat == "" && c.DurationFormat == "" && len(c.Converters) == 0 && len(c.Unions) == 0
}

// A Converter takes the place of a type's own encoding. Either function may be nil.
type Converter struct {
	// Append appends the JSON for the value at p. The engine checks it.
	Append func(dst []byte, p unsafe.Pointer) ([]byte, error)
	// Parse stores valid JSON, which may be null, in the value at p.
	Parse func(data []byte, p unsafe.Pointer) error
}

// Converter returns the functions for t in a field with the given format. A
// field's format comes first, then a function for the type, then the Config's format.
func (c *Config) Converter(t reflect.Type, format string) Converter {
	var builtin func(format string) Converter
	var general string
	switch t {
	case reflect.TypeFor[time.Time]():
		builtin, general = timeConverter, c.TimeFormat
	case reflect.TypeFor[time.Duration]():
		builtin, general = durationConverter, c.DurationFormat
	}
	if builtin != nil && format != "" {
		return builtin(format)
	}
	own := c.Converters[t]
	if general != "" {
		fallback := builtin(general)
		if own.Append == nil {
			own.Append = fallback.Append
		}
		if own.Parse == nil {
			own.Parse = fallback.Parse
		}
	}
	return own
}

// AppendsBasics reports whether a Converter writes any of the types that the
// encoder otherwise recognises in an interface by itself.
func (c *Config) AppendsBasics() bool {
	basics := []any{"", 0.0, false, 0, []any(nil), map[string]any(nil)}
	return slices.ContainsFunc(basics, func(v any) bool { return c.Converters[reflect.TypeOf(v)].Append != nil })
}
