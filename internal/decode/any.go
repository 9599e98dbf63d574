package decode

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

func (e *Engine) planInterface(pl *plan) {
	pl.decode, pl.quick = (*Decoder).filledInterface, quickNilable
	if union, ok := e.Config.Unions[pl.typ]; ok && !pl.isKey {
		e.planUnion(pl, union)
	} else if anyType.Implements(pl.typ) {
		pl.decode = (*Decoder).any
		asPlainMap := e.V2 && pl.typ != anyType // json/v2 keeps its quicker way, and that way's errors, for any itself
		pl.object = e.compile(variant{typ: reflect.TypeFor[map[string]any](), dynamic: !asPlainMap})
		pl.array = e.element(variant{typ: reflect.TypeFor[[]any](), dynamic: true})
		pl.elem = e.element(variant{typ: reflect.TypeFor[string](), dynamic: true}) // for the boxes of strings
	}
}

// any decodes into an empty interface.
func (d *Decoder) any(pl *plan, p unsafe.Pointer, i int) int {
	v := (*any)(p)
	if *v != nil {
		return d.filledInterface(pl, p, i)
	}
	start := d.Offset(i)
	switch c := d.At(i); c {
	case '"':
		i = d.anyString(pl, v, i)
	case '{':
		var m unsafe.Pointer
		m, i = d.entries(pl.object, nil, i)
		*v = mem.Get[map[string]any](unsafe.Pointer(&m))
		return i
	case '[':
		return d.anyList(pl, v, i)
	case 'n':
		return d.Keyword(i)
	case 't', 'f':
		*v = c == 't'
		i = d.Keyword(i)
	default:
		if d.V2 {
			return d.anyNumberV2(pl, v, i)
		}
		return d.anyNumber(v, i)
	}
	if i == wire.Failed && d.V2 { // what stays in the interface depends on the options
		*v = nil
		return d.delegateFrom(pl, p, start)
	}
	return i
}

func (d *Decoder) anyString(pl *plan, v *any, i int) int {
	var box *string
	switch {
	case d.At(i+1) == '"':
		*v = ""
		return i + len(`""`)
	case d.Arena != nil:
		box = (*string)(d.Arena.New(pl.elem.arenaType))
	case !d.ZeroCopy:
		if end := d.tryBoxInBlock(v, i); end != 0 {
			return end
		}
		fallthrough
	default:
		box = new(string)
		vector.PrefetchNext(unsafe.Pointer(box), int(unsafe.Sizeof(*box)))
	}
	i = d.storeString(box, i)
	*v = mem.Join(mem.TypeOf(""), unsafe.Pointer(box))
	return i
}

// tryBoxInBlock is the quick attempt at anyString, for a short string without
// escapes. It declines by returning cursor 0.
//
// An interface points to its string, and that to its bytes. Here both lie in one
// block, which the collector does not look into. It need not, since the string of
// an interface cannot be changed, and so never points out of that block.
func (d *Decoder) tryBoxInBlock(v *any, i int) int {
	const boxSize = int(unsafe.Sizeof(""))
	end := d.NextSpecialByte(i + 1)
	size := boxSize + end - (i + 1)
	if d.At(end) != '"' || size > maxPiece {
		return 0
	}
	if size > d.room {
		d.newBlock(size, end)
	}
	box := d.words(boxSize, end)
	var s string
	next := d.storeString(&s, i)
	mem.Set(box, [2]uintptr{uintptr(mem.Start(mem.Bytes(s))), uintptr(len(s))})
	*v = mem.Join(mem.TypeOf(""), box)
	return next
}

// noElements can be shared, since it has nothing to change.
var noElements any = []any{}

// anyList decodes an array into the interface at v.
func (d *Decoder) anyList(pl *plan, v *any, i int) int {
	i, more := d.Open(i, ']')
	if !more {
		*v = noElements
		return i
	}
	var list *[]any
	if d.Arena != nil && !pl.array.elem.pinned {
		list = (*[]any)(d.Arena.New(pl.array.arenaType))
		i = d.arenaList(pl.array.elem, (*mem.List)(unsafe.Pointer(list)), i)
	} else {
		list, i = d.boxedList(pl.array.elem, i)
	}
	*v = mem.Join(mem.TypeOf([]any(nil)), unsafe.Pointer(list))
	return i
}

// boxedList decodes the elements from i on into a slice that an interface can hold. elem is the plan for any.
func (d *Decoder) boxedList(elem *plan, i int) (list *[]any, next int) {
	s, start := d.borrow(elem), d.Offset(i)
	n, i, more := d.gather(s, i)
	switch from := unsafe.Slice((*any)(s.list.Start()), n); n {
	case 1:
		list = boxList[[1]any](from)
	case 2:
		list = boxList[[2]any](from)
	case 3:
		list = boxList[[3]any](from)
	default:
		room := d.roomFor(n, more, start, i)
		list = new(unsafe.Slice((*any)(elem.moveOut(s, n, room)), room)[:n])
	}
	d.giveBack(s)
	if more {
		i = d.extend(elem, (*mem.List)(unsafe.Pointer(list)), start, i)
	}
	return list, i
}

// boxList moves from to a new slice that shares an allocation with its elements. A is an array of as many.
func boxList[A any](from []any) *[]any {
	box := new(struct {
		list     []any
		elements A
	})
	box.list = unsafe.Slice((*any)(unsafe.Pointer(&box.elements)), len(from))
	for k := range from {
		box.list[k] = from[k]
		from[k] = nil
	}
	return &box.list
}

// anyNumber decodes a number into the interface at v.
func (d *Decoder) anyNumber(v *any, i int) int {
	if !d.UseNumber && !d.UseInt64 {
		f, end := d.TryFloat(i)
		if end != 0 {
			*v = d.box(float64(0), math.Float64bits(f), end)
			return end
		}
	}
	start := d.Offset(i)
	text, i := d.Number(i)
	if i == wire.Failed {
		return i
	}
	if d.UseInt64 && !bytes.ContainsAny(text, ".eE") {
		n, err := strconv.ParseInt(mem.String(text), 10, 64)
		if err == nil {
			*v = d.box(int64(0), uint64(n), i)
			return i
		}
	}
	if d.UseNumber {
		*v = d.boxNumber(text, i)
		return i
	}
	if !hasHugeExponent(text) { // strconv would allocate an error for each
		f, err := strconv.ParseFloat(mem.String(text), 64)
		if err == nil {
			*v = d.box(float64(0), math.Float64bits(f), i)
			return i
		}
	}
	if behavior.HugeFloatIsClamped && text[0] == '-' {
		*v = -math.MaxFloat64
	} else if behavior.HugeFloatIsClamped {
		*v = math.MaxFloat64
	} else if behavior.FailureClearsInterface {
		*v = 0.0
	}
	r := failure.Record{Kind: failure.Mismatch, Offset: start, End: d.Offset(i), Type: reflect.TypeFor[float64]()}
	if d.errorCount == 0 {
		r.Name = "number " + string(text)
	}
	return d.recordError(r, i)
}

// numberBoxes names an arena's supply of the Numbers that interfaces point to.
var numberBoxes = sync.OnceValue(func() *arena.Type { return arena.NewType(numberType) })

// boxNumber returns a Number with a copy of text, which ends near cursor i.
func (d *Decoder) boxNumber(text []byte, i int) any {
	number := json.Number(mem.String(d.clone(text, i)))
	if d.Arena == nil {
		return number
	}
	box := d.Arena.New(numberBoxes())
	mem.Set(box, number)
	return mem.Join(mem.TypeOf(json.Number("")), box)
}

// hasHugeExponent reports whether a number is surely out of range: it is at least 1
// in size before its exponent, which is 400 or more.
func hasHugeExponent(number []byte) bool {
	number = bytes.TrimPrefix(number, []byte("-"))
	e := bytes.IndexAny(number, "eE")
	if e < 0 || number[0] == '0' {
		return false
	}
	exponent := bytes.TrimLeft(number[e+1:], "+0")
	return len(exponent) >= 3 && exponent[0] != '-' && (len(exponent) > 3 || exponent[0] >= '4')
}

// anyNumberV2 is anyNumber by json/v2's rules, for a value that starts like no other kind.
func (d *Decoder) anyNumberV2(pl *plan, v *any, i int) int {
	f, end := d.TryFloat(i)
	if end == 0 {
		start := d.Offset(i)
		f, end = d.parseFloat(i, 64)
		if end == 0 {
			return d.delegateFrom(pl, unsafe.Pointer(v), start)
		}
	}
	*v = d.box(float64(0), math.Float64bits(f), end)
	return end
}

// box returns a value of like's type, which has eight bytes and no pointers.
func (d *Decoder) box(like any, bits uint64, i int) any {
	p := d.words(8, i)
	mem.Set(p, bits)
	return mem.Join(mem.TypeOf(like), p)
}

// filledInterface decodes into an interface that may hold something, or has methods.
func (d *Decoder) filledInterface(pl *plan, p unsafe.Pointer, i int) int {
	v, isNull := pl.value(p), d.At(i) == 'n'
	hasMethods := pl.object == nil
	if d.isRealTarget(v.Elem(), p, isNull) {
		return d.throughPointer(v.Elem(), i)
	}
	switch {
	case isNull:
		i = d.Keyword(i)
		// With v1's rule for merging, json/v2 drops what it cannot merge into before it reads.
		dropped := d.V2 && d.mergesAsV1() && (v.Elem().Kind() != reflect.Pointer || v.Elem().IsNil())
		if i != wire.Failed || dropped {
			v.SetZero()
		}
		return i
	case d.V2 && (hasMethods || !d.mergesAsV1()):
		return d.delegate(pl, p, i)
	case hasMethods && !behavior.FailureClearsInterface:
		return d.mismatch(pl, p, i)
	case hasMethods:
		v.SetZero()
		if pl.isKey {
			return d.refuseUnread(pl.typ, i, errKeyNotRead)
		}
		return d.refuseUnread(pl.typ, i, nil)
	}

	before := mem.Get[any](p)
	v.SetZero()
	i = d.any(pl, p, i)
	if v.IsNil() && !behavior.FailureClearsInterface {
		mem.Set(p, before)
	}
	return i
}

// isRealTarget reports whether the interface at p holds a pointer through which a value is to be decoded.
func (d *Decoder) isRealTarget(held reflect.Value, p unsafe.Pointer, isNull bool) bool {
	switch {
	case held.Kind() != reflect.Pointer || held.IsNil() || d.indirections >= failure.MaxDepth:
		return false
	case d.engine.intercepts(held.Type()):
		return false
	case held.UnsafePointer() == p && held.Elem().Kind() == reflect.Interface:
		return false // it points to the interface itself
	case isNull:
		return d.mergesAsV1() && held.Elem().Kind() == reflect.Pointer
	}
	return true
}

func (d *Decoder) throughPointer(pointer reflect.Value, i int) int {
	target := d.engine.planFor(pointer.Interface())
	d.indirections++
	i = target.decode(d, target, pointer.UnsafePointer(), i)
	d.indirections--
	return i
}
