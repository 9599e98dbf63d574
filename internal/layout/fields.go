// Package layout decides how Go types appear in JSON: which fields a struct has,
// under what names, and which types convert themselves. Decoding and encoding
// both go by it.
package layout

import (
	"encoding/json"
	"reflect"
	"slices"
	"sort"

	"github.com/briskgo/brisk/internal/behavior"
)

// A Field is a member of the object that a struct stands for.
type Field struct {
	Options
	Index    []int // the way to it through embedded structs
	Type     reflect.Type
	Exported bool
	Rank     int // among fields whose names differ only in case, the lowest matches
}

// A Struct is what a struct type stands for.
type Struct struct {
	Fields []Field // in the order in which they are written
	Rest   *Field  // the field that collects unknown members, if any

	// If Refusal is set, the type can be neither decoded nor encoded because of
	// a tag in the struct type Culprit.
	Refusal string
	Culprit reflect.Type

	// NeedsStandard says that values of the type must be left to
	// encoding/json/v2. Either it refuses the type, in words of its own, or the
	// type has a tag option that only it implements, such as format.
	NeedsStandard bool
}

// Struct applies the standard rules to the struct type t.
func (c *Config) Struct(t reflect.Type) Struct {
	r := resolver{config: c, queue: []embedding{{typ: t, first: true}}, seen: []reflect.Type{t}}
	// Embedded structs are visited breadth first, so shallow fields come first.
	for n := 0; n < len(r.queue); n++ {
		r.visit(r.queue[n])
	}

	if len(r.rests) == 1 || len(r.rests) > 1 && len(r.rests[0].Index) < len(r.rests[1].Index) {
		r.out.Rest = &r.rests[0]
	}
	r.out.Fields = dominant(r.out.Fields)
	if !behavior.ShallowFieldFoldsFirst {
		for i := range r.out.Fields {
			r.out.Fields[i].Rank = i
		}
	}
	return r.out
}

// A resolver gathers the fields of a struct and of those embedded in it.
type resolver struct {
	config *Config
	out    Struct
	queue  []embedding
	seen   []reflect.Type
	rests  []Field
}

// An embedding is a struct whose fields count as those of the outermost.
type embedding struct {
	typ   reflect.Type
	index []int
	first bool // a repeated type only hides the fields that it has itself
}

// visit adds the fields that one struct declares.
func (r *resolver) visit(owner embedding) {
	firstField, firstRest := len(r.out.Fields), len(r.rests)
	visible := owner.typ.NumField() == 0
	for i := range owner.typ.NumField() {
		declared := owner.typ.Field(i)
		tag, hasTag := declared.Tag.Lookup("json")
		private := !declared.IsExported() && !declared.Anonymous
		visible = visible || hasTag || !private
		if private {
			r.misuseIf(hasTag && tag != "-")
			continue
		}
		r.add(owner, declared)
	}
	r.misuseIf(!visible)
	r.misuseIf(len(r.rests) > firstRest+1)
	r.misuseIf(r.config.V2 && repeatsName(r.out.Fields[firstField:]))
}

// misuseIf notes a declaration that encoding/json puts up with, and json/v2 refuses.
func (r *resolver) misuseIf(misused bool) {
	if misused && r.config.V2 {
		r.out.NeedsStandard = true
	}
}

func (r *resolver) refuse(owner embedding, refusal string) {
	if refusal != "" && r.out.Refusal == "" {
		r.out.Refusal, r.out.Culprit = refusal, owner.typ
	}
}

// add decides what becomes of a field that is exported or embedded.
func (r *resolver) add(owner embedding, declared reflect.StructField) {
	f := Field{
		Options:  parseTags(declared),
		Index:    append(slices.Clip(owner.index), declared.Index...),
		Type:     declared.Type,
		Exported: declared.IsExported(),
		Rank:     len(r.out.Fields),
	}
	if f.ignored && !f.unknown {
		return
	}
	target := indirect(f.Type)
	isStruct := target.Kind() == reflect.Struct
	embeds := !f.Tagged && (f.embed || declared.Anonymous && isStruct)
	r.misuseIf(f.malformed || f.embed && f.Tagged)
	r.misuseIf(declared.Anonymous && !f.Tagged && !isStruct)
	r.misuseIf(embeds && (f.hasOptions() || r.config.V2 && r.config.converts(target) && target != rawMessage))
	r.out.NeedsStandard = r.out.NeedsStandard || f.draft || f.inline && !embeds

	switch {
	case !f.Exported && !isStruct:
		r.misuseIf(true)
	case f.unknown && r.collects(target), embeds && r.collects(target):
		r.refuse(owner, f.refusal)
		r.rests = append(r.rests, f)
	case f.unknown:
		r.refuse(owner, "Go struct field "+declared.Name+" cannot collect unknown members: it must be a RawMessage or a map with string keys")
	case embeds && isStruct:
		if owner.first {
			r.queue = append(r.queue, embedding{target, f.Index, !slices.Contains(r.seen, target)})
		}
		r.seen = append(r.seen, target)
	case behavior.HasV2 && !f.Exported && r.needsMethods(&f, target):
		r.misuseIf(true)
	default:
		if embeds { // nothing can be embedded from it, and it has lost its other options
			r.misuseIf(true)
			f.dropOptions()
		}
		r.addMember(owner, f, declared.Name)
	}
}

func (r *resolver) addMember(owner embedding, f Field, goName string) {
	r.refuse(owner, f.refusal)
	if f.formatted && (r.config.V2 || behavior.DraftTags) {
		r.out.NeedsStandard = true
	} else if f.formatted {
		r.refuse(owner, "Go struct field "+goName+" has unsupported `format` tag option")
	}
	if !f.Tagged && r.config.Rename != nil {
		f.Name = r.config.Rename(f.Name)
	}
	f.Quoted = f.Quoted && (behavior.StringTagOnAnyType || Scalar(indirect(f.Type).Kind()))
	r.out.Fields = append(r.out.Fields, f)
}

// needsMethods reports whether a field's methods would have to be called, which
// cannot be done for one that is not exported.
func (r *resolver) needsMethods(f *Field, target reflect.Type) bool {
	return r.config.converts(target) || f.OmitZero && Implements[Zeroer](reflect.PointerTo(target))
}

var rawMessage = reflect.TypeFor[json.RawMessage]()

// collects reports whether t can hold any members of an object: it is
// RawMessage, or a map whose keys are strings that do not convert themselves.
func (r *resolver) collects(t reflect.Type) bool {
	return t == rawMessage || t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && !r.config.converts(t.Key())
}

// indirect looks through one pointer type that has no name.
func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		return t.Elem()
	}
	return t
}

func repeatsName(fields []Field) bool {
	names := make(map[string]bool, len(fields))
	for i := range fields {
		names[fields[i].Name] = true
	}
	return len(names) < len(fields)
}

// dominant keeps, of the fields with one name, the shallowest, or of several
// such the only tagged one. It returns them in the order of declaration.
func dominant(fields []Field) []Field {
	precedence := func(f *Field) int {
		if f.Tagged {
			return 2 * len(f.Index)
		}
		return 2*len(f.Index) + 1
	}
	order := make([]*Field, len(fields))
	for i := range fields {
		order[i] = &fields[i]
	}
	// After this the best field of each name comes first. Each use of a generic sort,
	// such as slices.SortFunc, would add some 50 KB to programs.
	sort.Slice(order, func(i, j int) bool {
		a, b := order[i], order[j]
		return a.Name < b.Name || a.Name == b.Name && precedence(a) < precedence(b)
	})
	for i := 1; i < len(order); i++ {
		a, b := order[i-1], order[i]
		if a.Name == b.Name {
			a.ignored = a.ignored || precedence(a) == precedence(b)
			b.ignored = true
		}
	}
	fields = slices.DeleteFunc(fields, func(f Field) bool { return f.ignored })
	sort.Slice(fields, func(i, j int) bool { return slices.Compare(fields[i].Index, fields[j].Index) < 0 })
	return fields
}

// Scalar reports whether k is a boolean, a real number or a string.
func Scalar(k reflect.Kind) bool {
	return k >= reflect.Bool && k <= reflect.Float64 || k == reflect.String
}

// A Hop is one embedded pointer on the way to a field.
type Hop struct {
	Offset   uintptr      // from the struct, or from the target of the hop before
	Target   reflect.Type // what it points to
	Exported bool
}

// Locate returns the embedded pointers on the way to the field at index in the
// struct type t, and the field's offset after the last of them.
func Locate(t reflect.Type, index []int) (hops []Hop, offset uintptr) {
	for n, i := range index {
		f := t.Field(i)
		t = f.Type
		offset += f.Offset
		if t.Kind() == reflect.Pointer && n < len(index)-1 {
			t = t.Elem()
			hops = append(hops, Hop{offset, t, f.IsExported()})
			offset = 0
		}
	}
	return hops, offset
}
