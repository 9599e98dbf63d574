// Package layout decides how Go types appear in JSON: which fields a struct has,
// under what names, and which types convert themselves. Decoding, encoding and
// the code generator all go by it.
package layout

import (
	"reflect"
	"slices"
	"sort"
)

// A System describes types of the form T, so that the same rules serve
// reflection and source code.
type System[T comparable] interface {
	Kind(t T) reflect.Kind
	Named(t T) bool
	Elem(t T) T // of a pointer
	Fields(t T) []Declared[T]
	// Converts reports whether t or *t has any method for marshaling or unmarshaling.
	Converts(t T) bool
	// HasIsZero reports whether t or *t has the method IsZero() bool.
	HasIsZero(t T) bool
	// Collects reports whether t can hold any members of an object: it is
	// RawMessage, or a map whose keys are strings that do not convert themselves.
	Collects(t T) bool
}

// Declared is a struct field as it is written.
type Declared[T any] struct {
	Name               string
	Type               T
	Tag                reflect.StructTag
	Exported, Embedded bool
}

// A Field is a member of the object that a struct stands for.
type Field[T any] struct {
	Options
	Index    []int // the way to it through embedded structs
	Type     T
	Exported bool
	Rank     int // among fields whose names differ only in case, the lowest matches
}

// A Struct is what a struct type stands for.
type Struct[T any] struct {
	Fields []Field[T] // in the order in which they are written
	Rest   *Field[T]  // the field that collects unknown members, if any

	// If Refusal is set, the type can be neither decoded nor encoded because of
	// a tag in the struct type Culprit.
	Refusal string
	Culprit T
}

// Resolve applies encoding/json's rules to the struct type root: those of Go
// 1.27 if v2 is set. rename, unless nil, names the fields that no tag names.
func Resolve[T comparable](sys System[T], root T, v2 bool, rename func(string) string) Struct[T] {
	type visit struct {
		typ   T
		index []int
		first bool // a repeated type only hides the fields that it has itself
	}
	var out Struct[T]
	var rests []Field[T]
	queue, seen := []visit{{root, nil, true}}, []T{root}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		declared := sys.Fields(at.typ)
		out.Fields = slices.Grow(out.Fields, len(declared))
		for i, d := range declared {
			opts, refusal := parseTags(d.Name, d.Tag, v2)
			f := Field[T]{opts, append(slices.Clip(at.index), i), d.Type, d.Exported, len(out.Fields)}
			target := d.Type
			if sys.Kind(target) == reflect.Pointer && !sys.Named(target) {
				target = sys.Elem(target)
			}
			switch roleOf(sys, d, target, opts, v2) {
			case ignored:
				continue
			case embedded:
				if at.first {
					queue = append(queue, visit{target, f.Index, !slices.Contains(seen, target)})
				}
				seen = append(seen, target)
				continue
			case collector:
				rests = append(rests, f)
			case member:
				if opts.unknown {
					refusal = "Go struct field " + d.Name + " cannot collect unknown members: it must be a RawMessage or a map with string keys"
				}
				if opts.embed && !f.Tagged { // V2 drops the other options, even where embed is of no use
					f.OmitEmpty, f.OmitZero, f.Quoted, f.ExactCase, refusal = false, false, false, false, ""
				}
				if !f.Tagged && rename != nil {
					f.Name = rename(f.Name)
				}
				f.Quoted = f.Quoted && (v2 || Scalar(sys.Kind(target)))
				out.Fields = append(out.Fields, f)
			}
			if refusal != "" && out.Refusal == "" {
				out.Refusal, out.Culprit = refusal, at.typ
			}
		}
	}
	if len(rests) == 1 || len(rests) > 1 && len(rests[0].Index) < len(rests[1].Index) {
		out.Rest = &rests[0]
	}
	out.Fields = dominant(out.Fields)
	if !v2 {
		for i := range out.Fields {
			out.Fields[i].Rank = i
		}
	}
	return out
}

type role uint8

const (
	ignored role = iota
	member
	embedded
	collector
)

// roleOf says what becomes of a field whose type is target or points to it.
func roleOf[T comparable](sys System[T], d Declared[T], target T, opts Options, v2 bool) role {
	isStruct := sys.Kind(target) == reflect.Struct
	switch {
	case !d.Exported && (!d.Embedded || !isStruct):
		return ignored
	case opts.unknown && sys.Collects(target):
		return collector
	case opts.unknown:
		return member
	case opts.ignored:
		return ignored
	case !opts.Tagged && isStruct && (d.Embedded || opts.embed):
		return embedded
	case !opts.Tagged && opts.embed && sys.Collects(target):
		return collector
	case v2 && !d.Exported && (sys.Converts(target) || opts.OmitZero && sys.HasIsZero(target)):
		return ignored
	}
	return member
}

// dominant keeps, of the fields with one name, the shallowest, or of several
// such the only tagged one. It returns them in the order of declaration.
func dominant[T any](fields []Field[T]) []Field[T] {
	precedence := func(f *Field[T]) int {
		if f.Tagged {
			return 2 * len(f.Index)
		}
		return 2*len(f.Index) + 1
	}
	order := make([]*Field[T], len(fields))
	for i := range fields {
		order[i] = &fields[i]
	}
	// Each use of a generic sort would add some 50 KB to programs.
	sort.Slice(order, func(i, j int) bool {
		a, b := order[i], order[j]
		return a.Name < b.Name || a.Name == b.Name && precedence(a) < precedence(b)
	})
	for i := 1; i < len(order); i++ {
		if a, b := order[i-1], order[i]; a.Name == b.Name {
			a.ignored, b.ignored = a.ignored || precedence(a) == precedence(b), true
		}
	}
	fields = slices.DeleteFunc(fields, func(f Field[T]) bool { return f.ignored })
	sort.Slice(fields, func(i, j int) bool { return slices.Compare(fields[i].Index, fields[j].Index) < 0 })
	return fields
}

// Scalar reports whether k is a boolean, a real number or a string.
func Scalar(k reflect.Kind) bool {
	return k >= reflect.Bool && k <= reflect.Float64 || k == reflect.String
}
