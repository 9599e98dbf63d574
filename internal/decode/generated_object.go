package decode

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// A generated decoder takes the place of fields. It has a step for each member,
// which calls the method for the member's shape and then compares the next key
// with a constant. Any other key goes to Next, which says at which step to go on.

type (
	// Decoder is the state of a call, as generated code sees it.
	Decoder = decoder
	// Plan is the plan of the struct that generated code decodes.
	Plan = plan
)

// An Object is a struct's table in the order that its generated decoder has.
type Object struct {
	Fields []Field
	table  *table
	steps  []int // by the index of a field in the table
}

// A Field is a member of an Object.
//
// Its methods decode a value, for which i is the cursor after the colon, into
// the struct at p. If a comma follows they read that too, and report true.
type Field struct {
	offset uintptr
	plan   *plan
	limit  uint64 // what Int stores itself is less
	hint   uint32 // the slot that predicts the key after this one
}

var quickKinds = [...]quickKind{
	layout.String: quickString, layout.Bool: quickBool, layout.Slice: quickSlice, layout.Nilable: quickNilable,
}

// bind returns the Object for the given members, or nil if t has others.
func bind(t *table, members []layout.Member) *Object {
	if t.watched || len(members) != len(t.fields) {
		return nil
	}
	o := &Object{make([]Field, len(members)), t, make([]int, len(members))}
	for step, m := range members {
		f := t.find(padded(m.Name))
		if f == nil || f.name != m.Name || quickKinds[m.Shape] != notQuick && quickKinds[m.Shape] != f.quick {
			return nil
		}
		o.Fields[step], o.steps[f.index] = Field{offset: f.offset, plan: f.plan, hint: f.hint}, step
		if f.quick == quickInt64 {
			o.Fields[step].limit = f.plan.limit
		}
	}
	return o
}

// Object returns pl's Object, or nil if Run has not made it.
func (pl *plan) Object() *Object { return pl.object.Load() }

// Enter reports whether an object may open at i, and then counts its level.
func (d *decoder) Enter(i int) bool {
	if d.At(i) != '{' || d.Depth == 0 {
		return false
	}
	d.Depth--
	return true
}

// Leave reports whether an object closes at i, and then counts its level.
func (d *decoder) Leave(i int) bool {
	if d.At(i) != '}' {
		return false
	}
	d.Depth++
	return true
}

// Run decodes what a generated decoder does not: the type's first value, one that
// is no object or too deep, and all of them if the code does not fit the type.
func (pl *plan) Run(d *Decoder, p unsafe.Pointer, i int) int {
	if !pl.checked.Load() && pl.checked.CompareAndSwap(false, true) {
		pl.object.Store(bind(d.engine.buildTable(pl), layout.GeneratedFor(pl.typ).Members))
	}
	return d.object(pl, p, i)
}

// First reads what follows an opening brace. It returns the step for a member
// and the cursor after its colon, or else -1 and the cursor after the object.
func (o *Object) First(d *Decoder, p unsafe.Pointer, i int) (step, next int) {
	if i = d.Space(i); d.Leave(i) {
		return -1, i + 1
	}
	return o.Next(d, p, -1, i, true)
}

// Next is First for what follows the member of a step, and the comma if there was one.
func (o *Object) Next(d *Decoder, p unsafe.Pointer, step, i int, comma bool) (_, next int) {
	if !comma {
		if i, comma = d.Next(i, '}'); !comma {
			return -1, i
		}
	}
	hint := o.table.hint
	if step >= 0 {
		hint = o.Fields[step].hint
	}
	f, key := d.hints[hint%hintSlots], (*[keyWords]uint64)(d.Addr(i))
	if f.table == o.table && !f.differs(key, 0) && (f.keyLen <= 16 || !f.differs(key, 2) && (f.keyLen <= 32 || d.endsKey(f, i))) {
		i += f.keyLen
	} else if f, i = d.lookUp(o.table, p, hint, i); f == nil {
		return -1, i
	}
	return o.steps[f.index], i
}

// gap skips the spaces after a colon.
func (d *decoder) gap(i int) int {
	for d.At(i) == ' ' { // a loop, so that it is a branch and the next load need not wait
		i++
	}
	return i
}

// Blank skips white space up to the end of the window.
func (d *decoder) Blank(i int) int {
	if d.At(i) <= ' ' {
		i = d.Hop(i)
	}
	return i
}

// Other decodes a member of any shape.
func (f *Field) Other(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	if i = f.plan.decode(d, f.plan, unsafe.Add(p, f.offset), d.Space(d.gap(i))); d.At(i) == ',' {
		return d.Blank(i + 1), true
	}
	return d.Blank(i), false
}

// String decodes a string.
func (f *Field) String(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	if i = d.gap(i); d.At(i) != '"' {
		return f.Other(d, p, i)
	}
	if *(*string)(unsafe.Add(p, f.offset)), i = d.text(i); d.At(i) == ',' {
		return d.Blank(i + 1), true
	}
	return d.Blank(i), false
}

// Int decodes an int or int64.
func (f *Field) Int(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	i = d.gap(i)
	v, end := d.Natural(i)
	if end == 0 || v >= f.limit {
		return f.Other(d, p, i)
	}
	if *(*uint64)(unsafe.Add(p, f.offset)) = v; d.At(end) == ',' {
		return d.Blank(end + 1), true
	}
	return d.Blank(end), false
}

// Bool decodes a boolean.
func (f *Field) Bool(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	i = d.gap(i)
	w := d.Word(i)
	isTrue := uint32(w) == wire.True
	if !isTrue && w<<24 != wire.False<<24 {
		return f.Other(d, p, i)
	}
	if *(*bool)(unsafe.Add(p, f.offset)), i = isTrue, i+len("false")-int(mem.Bit(isTrue)); d.At(i) == ',' {
		return d.Blank(i + 1), true
	}
	return d.Blank(i), false
}

// Slice decodes a slice.
func (f *Field) Slice(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	at := unsafe.Add(p, f.offset)
	if i = d.gap(i); uint16(d.Word(i)) == '['|']'<<8 && d.Depth > 0 {
		*(*[]struct{})(at), i = []struct{}{}, i+len("[]")
	} else {
		i = f.plan.decode(d, f.plan, at, d.Space(i))
	}
	if d.At(i) == ',' {
		return d.Blank(i + 1), true
	}
	return d.Blank(i), false
}

// Nilable decodes a pointer, map or interface.
func (f *Field) Nilable(d *Decoder, p unsafe.Pointer, i int) (next int, comma bool) {
	at := unsafe.Add(p, f.offset)
	if i = d.gap(i); uint32(d.Word(i)) == wire.Null && *(*unsafe.Pointer)(at) == nil {
		i += len("null")
	} else {
		i = f.plan.decode(d, f.plan, at, d.Space(i))
	}
	if d.At(i) == ',' {
		return d.Blank(i + 1), true
	}
	return d.Blank(i), false
}
