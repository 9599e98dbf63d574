package encode

import (
	"encoding/base64"
	"reflect"
	"time"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
	"github.com/briskgo/brisk/internal/wire"
)

// A keyPlan says how the keys of one type of map become text.
type keyPlan struct {
	site *site // if they do so by a method of their type
	// mended says that invalid UTF-8 is replaced before the keys are sorted or compared.
	mended bool
	// checked says that the keys may be duplicates or invalid, and that json/v2 refuses those.
	checked bool
}

func isInteger(k reflect.Kind) bool { return k >= reflect.Int && k <= reflect.Uintptr }

// refusesKeys reports whether the map type t is refused, even when nil, for the sake of its keys.
func refusesKeys(t reflect.Type) bool {
	k := t.Key().Kind()
	return !behavior.AnyKeyTypeIsTried && !isInteger(k) && k != reflect.String && layout.MarshalsText(t.Key()) == method.None
}

// hasUsualKeys reports whether, under json/v2's rules, the keys of the map type
// t are strings, integers or text. Other maps are left to the standard package.
func (c *compiler) hasUsualKeys(t reflect.Type) bool {
	key := t.Key()
	k := key.Kind()
	if c.funcFor(key) >= 0 || k == reflect.Interface || key == reflect.TypeFor[time.Duration]() {
		return false
	}
	switch c.Config.Marshals(key, true) {
	case method.None:
		return k == reflect.String || isInteger(k)
	case method.Text, method.AppendText:
		return true
	}
	return false
}

func (c *compiler) planKeys(t reflect.Type) (plan keyPlan) {
	key := variant{typ: t.Key()}
	kind, byValue := layout.MarshalsText(key.typ), true
	switch k := key.typ.Kind(); {
	case c.Config.V2:
		kind, byValue = c.methodFor(key)
		plan.checked = kind != method.None && (c.RejectDuplicates || c.RejectInvalidUTF8)
		plan.mended = kind != method.None && !c.RejectInvalidUTF8
	case k == reflect.Pointer || k == reflect.Interface:
		return keyPlan{mended: behavior.TextKeysSortAsWritten} // what they hold decides
	default:
		plan.mended = behavior.TextKeysSortAsWritten && (!layout.Scalar(k) || layout.Converts(key.typ))
		if k == reflect.String && !behavior.StringKeysUseMethods {
			kind = method.None
		}
	}
	if kind != method.None {
		plan.site = keySite(t, key, kind)
		plan.site.receiver = newReceiver(key, byValue)
	}
	return plan
}

func keySite(mapType reflect.Type, key variant, kind method.Kind) *site {
	s := newSite(key, kind)
	s.keyOf = mapType
	return s
}

// keyText returns the text for g.key, which may lie in g.text. It may fail.
func (e *Encoder) keyText(g *gathering) string {
	plan := &g.plan.keys
	var text string
	if plan.site != nil {
		text = e.keyByMethod(g, plan.site, plan.site.at(g.key.Addr().UnsafePointer()))
	} else {
		text = e.keyByKind(g, g.key)
	}
	if plan.mended && isInvalidUTF8(text) {
		return string([]rune(text))
	}
	return text
}

func (e *Encoder) keyByMethod(g *gathering, s *site, receiver any) string {
	text, err := marshalText(e.scratch(), s.method, receiver)
	if err != nil {
		f := s.failed(err)
		if t, ok := receiver.(*time.Time); ok && behavior.HasV2 { // which writes times itself
			f = timeOutOfRange(*t, s.blamed)
		}
		e.fail(nil, f)
		return ""
	}
	start := len(g.text)
	g.text = append(g.text, text...)
	return mem.String(g.text[start:])
}

// keyByKind is keyText for a key that has no method, or is a pointer or interface.
func (e *Encoder) keyByKind(g *gathering, key reflect.Value) string {
	start := len(g.text)
	switch k := key.Kind(); {
	case k == reflect.String:
		return key.String()
	case key.CanInt():
		g.text = wire.AppendInt(g.text, key.Int())
	case key.CanUint():
		g.text = wire.AppendUint(g.text, key.Uint())
	case k == reflect.Pointer || k == reflect.Interface:
		return e.indirectKey(g, key)
	case key.CanFloat() && isFinite(key.Float()):
		g.text = wire.AppendFloat(g.text, key.Float(), key.Type().Bits())
	case key.CanFloat():
		e.fail(nil, nonFinite(reflect.ValueOf(key.Interface())))
	case k == reflect.Slice && key.Type().Elem().Kind() == reflect.Uint8 && !key.IsNil() &&
		layout.Marshals(key.Type().Elem(), true) == method.None:
		g.text = base64.StdEncoding.AppendEncode(g.text, key.Bytes())
	case k == reflect.Chan || k == reflect.Func || k == reflect.UnsafePointer || key.CanComplex():
		e.fail(nil, fault{Record: failure.Record{Kind: failure.UnsupportedType, Type: key.Type()}})
	default:
		return e.failAtKey()
	}
	return mem.String(g.text[start:])
}

func (e *Encoder) failAtKey() string {
	e.fail(nil, fault{Record: failure.Record{Kind: failure.KeyIsNoString}})
	return ""
}

// indirectKey is keyText for a pointer or interface, by encoding/json's rules.
func (e *Encoder) indirectKey(g *gathering, key reflect.Value) string {
	t := key.Type()
	kind := layout.MarshalsText(t)
	if key.IsNil() {
		if t.Kind() == reflect.Pointer && kind != method.None && t == g.plan.typ.Key() {
			return ""
		}
		return e.failAtKey()
	}

	elem := key.Elem()
	holdsNil := t.Kind() == reflect.Interface && elem.Kind() == reflect.Pointer && elem.IsNil()
	if kind != method.None && (holdsNil || !behavior.InterfacesDispatchOnValue) {
		return e.keyByMethod(g, keySite(g.plan.typ, variant{typ: t}, kind), key.Interface())
	}
	if t == reflect.TypeFor[any]() && elem.Type() == reflect.TypeFor[float64]() && isFinite(elem.Float()) {
		return e.failAtKey() // the standard package writes it as a number
	}

	v := variant{typ: elem.Type(), addressable: elem.CanAddr()}
	stringsUseMethods := behavior.StringKeysUseMethods
	if v.addressable {
		kind, stringsUseMethods = layout.MarshalsText(reflect.PointerTo(v.typ)), behavior.PointedToStringKeysUseMethods
	} else {
		kind = layout.MarshalsText(v.typ)
	}
	switch k := elem.Kind(); {
	case kind == method.None, k == reflect.Pointer, k == reflect.Interface, k == reflect.String && !stringsUseMethods:
		return e.keyByKind(g, elem)
	case !v.addressable:
		own := reflect.New(v.typ).Elem()
		own.Set(elem)
		elem = own
	}
	return e.keyByMethod(g, keySite(g.plan.typ, v, kind), elem.Addr().Interface())
}
