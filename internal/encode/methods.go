package encode

import (
	"encoding"
	"encoding/json"
	"reflect"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

// conversion returns the function for a value that is not written as its kind is, or nil.
//
// The ways are tried in a fixed order: the call's Funcs, the Config's
// converters, the standard types that we know, MarshalJSONTo, and the other
// methods.
func (c *compiler) conversion(v variant) encodeFunc {
	t := v.typ
	if index := c.funcFor(t); index >= 0 {
		return c.funcConversion(v, index)
	}
	if convert := c.Config.Converter(t, v.format).Append; convert != nil {
		return c.converter(v, convert)
	}
	switch {
	case layout.IsOptional(t):
		return nil
	case t == reflect.TypeFor[time.Time]() && v.quoted && c.Config.V2:
		return refuseValue(t, errInvalidStringTag)
	case t == reflect.TypeFor[time.Time]():
		return encodeTime(blamedType(v))
	case t == reflect.TypeFor[time.Duration]() && c.RefuseDurations:
		return leaveToStandard(v) // for the words of its error
	case t == reflect.TypeFor[json.Number]() && !c.CanonicalizeRaw: // else its own method
		return encodeNumber(v.quoted || c.QuoteNumbers, blamedType(v))
	case t == reflect.TypeFor[json.RawMessage]():
		return newSite(v, method.JSON).encodeRawMessage
	case t.Kind() == reflect.Interface:
		return c.interfaceConversion(t)
	}
	return c.methodConversion(v)
}

// A site is a place in a program where a user's code is called.
type site struct {
	receiver
	method method.Kind
	named  reflect.Type // the type that json/v2's errors name
	blamed reflect.Type // the type that encoding/json's errors name
	keyOf  reflect.Type // the map, if the value is its key
	isFunc bool         // only with json/v2: it is a Func, of the same shape as method
	quoted bool
	next   link // takes over if the code declines
}

func newSite(v variant, kind method.Kind) *site {
	return &site{method: kind, named: v.typ, blamed: blamedType(v), quoted: v.quoted}
}

// blamedType returns the Type for a MarshalerError about v.
func blamedType(v variant) reflect.Type {
	pointer := v.pointedTo
	switch {
	case behavior.MarshalerErrorNamesPointer:
		pointer = true
	case behavior.MarshalerErrorNamesAddressable:
		pointer = v.addressable
	}
	if pointer {
		return reflect.PointerTo(v.typ)
	}
	return v.typ
}

// A receiver makes the pointer on which a value's methods are called.
type receiver struct {
	pointer mem.Type
	// copied is the value's type if the method must get a copy. A value without an
	// address lies in an interface or in our scratch space, and a method with a
	// pointer receiver could change it there, or keep the pointer.
	copied reflect.Type
}

// newReceiver returns the receiver for v. byValue says that the method has a value receiver.
func newReceiver(v variant, byValue bool) receiver {
	r := receiver{pointer: mem.PointerTo(v.typ)}
	if !v.addressable && !byValue {
		r.copied = v.typ
	}
	return r
}

// address returns what the receiver points to for the value at p.
func (r *receiver) address(p unsafe.Pointer) unsafe.Pointer {
	if r.copied != nil {
		return copyOf(r.copied, p)
	}
	return p
}

// at returns the receiver for the value at p.
func (r *receiver) at(p unsafe.Pointer) any { return mem.Join(r.pointer, r.address(p)) }

func copyOf(t reflect.Type, p unsafe.Pointer) unsafe.Pointer {
	own := reflect.New(t)
	own.Elem().Set(reflect.NewAt(t, p).Elem())
	return own.UnsafePointer()
}

// methodFor returns the method that writes v, if any, and whether it has a value receiver.
func (c *compiler) methodFor(v variant) (kind method.Kind, byValue bool) {
	usePointer := v.addressable || v.borrowed || c.Config.V2
	kind = c.Config.Marshals(v.typ, usePointer)
	if kind != method.Streaming || !v.declined {
		return kind, kind == c.Config.Marshals(v.typ, false)
	}
	ofValue := layout.MarshalsWhole(v.typ)
	if !usePointer {
		return ofValue, true
	}
	kind = layout.MarshalsWhole(reflect.PointerTo(v.typ))
	return kind, kind == ofValue
}

func (c *compiler) methodConversion(v variant) encodeFunc {
	kind, byValue := c.methodFor(v)
	if kind == method.None {
		return nil
	}
	s := newSite(v, kind)
	s.receiver = newReceiver(v, byValue)
	switch kind {
	case method.JSON:
		model := mem.Join(s.pointer, nil).(json.Marshaler)
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			output, err := mem.WithPointer(model, s.address(p)).MarshalJSON()
			return e.appendOutput(b, s, output, err)
		}
	case method.Streaming:
		v.declined, v.role = true, single
		s.next.variant = v
		return s.streamingConversion()
	}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte { return e.appendText(b, s, s.at(p)) }
}

// mayReenter reports whether the function for v can come back to this call's
// programs, so that a cycle could lead through it.
func (c *compiler) mayReenter(v variant) bool {
	kind, _ := c.methodFor(v)
	return kind == method.Streaming || v.typ.Kind() == reflect.Interface
}

func (s *site) encodeRawMessage(e *Encoder, b []byte, p unsafe.Pointer) []byte {
	raw := *(*[]byte)(p)
	if raw == nil {
		return append(b, "null"...)
	}
	return e.appendRaw(b, s, raw)
}

// converter returns the function for a value that one of the Config's converters writes.
func (c *compiler) converter(v variant, convert func([]byte, unsafe.Pointer) ([]byte, error)) encodeFunc {
	s := newSite(v, method.JSON)
	if c.Config.Converters[v.typ].Append == nil { // a format of our own
		return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
			output, err := convert(e.scratch(), p)
			return e.appendOutput(b, s, output, err)
		}
	}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		output, err := convert(e.freshRoom(), p)
		e.useFreshRoom(output)
		return e.appendOutput(b, s, output, err)
	}
}

// interfaceConversion returns the function for an interface type that has a
// marshaling method, or nil. encoding/json calls that even on a nil pointer.
func (c *compiler) interfaceConversion(t reflect.Type) encodeFunc {
	kind := c.Config.Marshals(t, false)
	if _, isUnion := c.Config.Unions[t]; kind == method.None || c.Config.V2 || isUnion {
		return nil
	}
	s := newSite(variant{typ: t}, kind)
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		held := loadInterface(p)
		if held == nil || behavior.InterfacesDispatchOnValue && !isNilPointer(held) {
			return e.appendAny(b, held)
		}
		switch kind {
		case method.JSON:
			output, err := held.(json.Marshaler).MarshalJSON()
			return e.appendOutput(b, s, output, err)
		case method.Streaming:
			return e.appendStreamedNil(b, s, held)
		}
		return e.appendText(b, s, held)
	}
}

// leaveToStandard returns a function that has the standard package write v.
// That is for what is rare, and for errors in the tags of a struct.
func leaveToStandard(v variant) encodeFunc {
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		value := reflect.NewAt(v.typ, p)
		if !v.addressable {
			value = value.Elem()
		}
		return e.appendByStandard(b, value.Interface(), v.quoted)
	}
}

// encodeListBy returns the function for a slice whose elements convert writes.
// The kernel would only stop at each of them.
func encodeListBy(convert encodeFunc, t reflect.Type, elem variant) encodeFunc {
	stride, program := elem.typ.Size(), &link{variant: elem}
	return func(e *Encoder, b []byte, p unsafe.Pointer) []byte {
		list := *(*mem.List)(p)
		if len(list) == 0 {
			return appendNullOr(b, "[]", list == nil && !e.engine.NilSliceAsEmpty)
		}
		b = append(b, '[')
		if !e.shallow() {
			return e.runWithin(b, e.follow(program), list.Start(), len(list), visit{list.Start(), len(list), t})
		}
		e.level++
		for i := range uintptr(len(list)) {
			if i > 0 {
				b = append(b, ',')
			}
			b = convert(e, e.reserve(b, 0), unsafe.Add(list.Start(), i*stride))
			if e.failed() {
				break
			}
		}
		return e.closeLevel(b, ']')
	}
}

// appendText writes the text that receiver makes of itself, as a string.
func (e *Encoder) appendText(b []byte, s *site, receiver any) []byte {
	text, err := marshalText(e.scratch(), s.method, receiver)
	if err != nil {
		return e.fail(b, s.failed(err))
	}
	b = e.appendString(b, mem.String(text))
	if e.failed() {
		e.fault.Type = s.named
	}
	return b
}

// marshalText calls a text method. AppendText gets room, as it gets the standard package's own buffer.
func marshalText(room []byte, kind method.Kind, receiver any) ([]byte, error) {
	if kind == method.AppendText {
		return receiver.(encoding.TextAppender).AppendText(room)
	}
	return receiver.(encoding.TextMarshaler).MarshalText()
}

// failed returns the fault for an error that the site's code has returned.
func (s *site) failed(err error) fault {
	return fault{Record: failure.Record{Kind: failure.MarshalerFailed, Type: s.named, Cause: err}, site: s, blamed: s.blamed}
}

// funcFor returns the index of the first Func that takes values of type t, or -1.
func (g *Engine) funcFor(t reflect.Type) int {
	for i, param := range g.funcParams {
		var takes bool
		switch param.Kind() {
		case reflect.Interface:
			takes = reflect.PointerTo(t).Implements(param)
		case reflect.Pointer:
			takes = param.Elem() == t
		default:
			takes = param == t
		}
		if takes {
			return i
		}
	}
	return -1
}
