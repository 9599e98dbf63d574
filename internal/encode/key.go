package encode

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// name returns the text of a key whose type has the given method.
func (g *gathering) name(key reflect.Value, method compat.Method) (string, error) {
	start := len(g.text)
	k := key.Kind()
	holdsNil := k == reflect.Interface && key.Elem().Kind() == reflect.Pointer && key.Elem().IsNil()
	switch {
	case k == reflect.String:
		return key.String(), nil
	case k == reflect.Pointer && key.IsNil() && method != compat.NoMethod && key.Type() == g.plan.typ.Key():
		return "", nil
	case (k == reflect.Pointer || k == reflect.Interface) && key.IsNil():
		return "", errUnfitKey
	case compat.V2 && key.Type() == reflect.TypeFor[any]() && key.Elem().Type() == reflect.TypeFor[float64]():
		return "", errUnfitKey
	case compat.V2 && k == reflect.Interface && (method == compat.NoMethod || !holdsNil): // else it is called on nil
		return g.name(key.Elem(), layout.MarshalsText(key.Elem().Type()))
	case compat.V2 && k == reflect.Pointer && (method == compat.NoMethod || key.Elem().Kind() == reflect.String):
		return g.name(key.Elem(), layout.MarshalsText(key.Type().Elem()))
	case method != compat.NoMethod:
		if key.CanAddr() && k != reflect.Pointer && k != reflect.Interface {
			key = key.Addr() // spares a copy
		}
		text, err := marshalText(g.text[start:start], method, key.Interface())
		if err != nil {
			return "", g.failedKey(key, method, err)
		}
		g.text = append(g.text, text...)
	case key.CanInt():
		g.text = wire.AppendInt(g.text, key.Int())
	case key.CanUint():
		g.text = wire.AppendUint(g.text, key.Uint())
	case key.CanFloat() && key.Float()-key.Float() != 0: // not finite
		_, err := json.Marshal(key.Interface())
		return "", err
	case key.CanFloat():
		g.text = wire.AppendFloat(g.text, key.Float(), key.Type().Bits())
	case k == reflect.Slice && key.Type().Elem().Kind() == reflect.Uint8 && !key.IsNil() &&
		layout.Marshals(key.Type().Elem(), true) == compat.NoMethod:
		g.text = base64.StdEncoding.AppendEncode(g.text, key.Bytes())
	case k == reflect.Chan || k == reflect.Func || k == reflect.UnsafePointer || key.CanComplex():
		return "", &json.UnsupportedTypeError{Type: key.Type()}
	default:
		return "", errUnfitKey
	}
	return mem.String(g.text[start:]), nil
}

// failedKey returns the error for a key whose method failed.
func (g *gathering) failedKey(key reflect.Value, method compat.Method, err error) error {
	t := reflect.Indirect(key).Type()
	switch {
	case !compat.V2:
		return fmt.Errorf("json: encoding error for type %q: %q", g.plan.typ.String(), err.Error())
	case t == reflect.TypeFor[time.Time]():
		_, err = json.Marshal(key.Interface())
		return err
	}
	return compat.MarshalerError(t, method, nil, err)
}
