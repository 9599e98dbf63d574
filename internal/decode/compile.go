package decode

import (
	"encoding"
	"encoding/json"
	"reflect"
	"time"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/method"
)

var (
	anyType        = reflect.TypeFor[any]()
	durationType   = reflect.TypeFor[time.Duration]()
	numberType     = reflect.TypeFor[json.Number]()
	rawMessageType = reflect.TypeFor[json.RawMessage]()
	timeType       = reflect.TypeFor[time.Time]()
)

// planFor returns the plan for what v points to, or nil if v is no pointer.
func (e *Engine) planFor(v any) *plan {
	pl := e.targets.Get(mem.TypeOf(v))
	if pl == nil {
		pl = e.compileTarget(v)
	}
	return pl
}

func (e *Engine) compileTarget(v any) *plan {
	t := reflect.TypeOf(v)
	if t == nil || t.Kind() != reflect.Pointer {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	target := variant{typ: t}.target()
	if tag := e.Config.TagFor(target.typ); tag.Key != "" { // Marshal writes it for such a value
		target.tagKey, target.isFallback = tag.Key, !tag.Written
	}
	pl := e.compile(target)
	e.survey(pl)
	e.targets.Put(mem.TypeOf(v), pl)
	return pl
}

// compile returns the plan for v, with e.mu held. It stops at structs, whose
// tables are built when they are first needed.
func (e *Engine) compile(v variant) *plan {
	pl := e.plans[v]
	if pl != nil {
		return pl
	}
	if e.plans == nil {
		e.plans = make(map[variant]*plan)
	}
	pl = &plan{variant: v, kind: v.typ.Kind(), size: v.typ.Size()}
	e.plans[v] = pl // now, since a type may contain itself

	// Each of these plans the type and reports true, or leaves it to the next.
	switch {
	case e.planConverter(pl):
	case e.V2 && e.leavesToStandard(pl):
		pl.decode = (*Decoder).delegate
	case e.planClassicQuoted(pl):
	case e.planMethod(pl):
	default:
		e.planKind(pl)
		e.planQuoted(pl)
	}
	return pl
}

// planConverter plans a type that has a format or a DecodeFunc, or reports false.
func (e *Engine) planConverter(pl *plan) bool {
	if pl.isKey || pl.dynamic {
		return false
	}
	pl.parse = e.Config.Converter(pl.typ, pl.format).Parse
	if pl.parse == nil {
		return false
	}
	pl.decode = (*Decoder).handOver
	return true
}

// methodOf returns the method by which a variant decodes itself, if any.
func (e *Engine) methodOf(v variant) method.Kind {
	kind := e.Config.Unmarshals(v.typ)
	switch {
	case v.ignoreMethods || kind == method.None:
		return method.None
	case v.ignoreStreaming:
		return layout.UnmarshalsWhole(v.typ)
	case !v.isKey:
		return kind
	case !layout.Implements[encoding.TextUnmarshaler](reflect.PointerTo(v.typ)):
		return method.None
	case behavior.KeyPrefersText:
		return method.Text
	}
	return kind
}

// planMethod plans a type that decodes itself, or reports false. The methods of
// the usual types are known, and need not be called.
func (e *Engine) planMethod(pl *plan) bool {
	t := pl.typ
	if t == numberType && !pl.isKey {
		pl.decode = (*Decoder).number
		return true
	}
	pl.method = e.methodOf(pl.variant)
	if pl.method == method.None {
		return false
	}
	pl.pointer = mem.PointerTo(t)
	switch {
	case t == timeType:
		pl.decode = (*Decoder).time
	case t == rawMessageType:
		pl.decode = (*Decoder).rawMessage
	case layout.IsOptional(t):
		pl.decode = (*Decoder).optional
		pl.elem = e.compile(pl.within(t.Field(0).Type))
		pl.offset = t.Field(1).Offset
	case pl.method == method.Text:
		pl.decode = (*Decoder).textUnmarshaler
	case pl.method == method.JSON:
		pl.decode = (*Decoder).handOver
	default:
		declined := pl.variant
		declined.ignoreStreaming = true
		pl.decode = (*Decoder).streamer
		pl.fallback = e.compile(declined)
	}
	return true
}

// planKind plans a type by its kind.
func (e *Engine) planKind(pl *plan) {
	switch t := pl.typ; {
	case pl.kind == reflect.Bool:
		pl.decode, pl.quick = (*Decoder).bool, quickBool
	case pl.kind == reflect.String:
		pl.decode, pl.quick = (*Decoder).string, quickString
	case isInteger(pl.kind):
		planInteger(pl)
	case isFloat(pl.kind):
		pl.decode = (*Decoder).float
		if pl.size == 8 {
			pl.quick = quickFloat64
		}
	case pl.kind == reflect.Struct:
		pl.decode = (*Decoder).object
	case pl.kind == reflect.Pointer:
		pl.decode, pl.quick = (*Decoder).pointer, quickNilable
		pl.elem = e.compile(pl.target())
		e.survey(pl.elem)
	case pl.kind == reflect.Slice:
		e.planSlice(pl)
	case pl.kind == reflect.Array:
		pl.decode = (*Decoder).array
		pl.elem = e.compile(pl.within(t.Elem()))
	case pl.kind == reflect.Map:
		e.planMap(pl)
	case pl.kind == reflect.Interface:
		e.planInterface(pl)
	default:
		pl.decode = (*Decoder).mismatch
	}
}

func planInteger(pl *plan) {
	pl.decode = (*Decoder).integer
	pl.maxUint = 1<<pl.typ.Bits() - 1
	if pl.signed() {
		pl.maxUint >>= 1
	}
	if pl.size == 8 {
		pl.quick = quickInt64
	}
}
