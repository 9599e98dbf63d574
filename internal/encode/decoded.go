package encode

import (
	"strconv"

	"github.com/briskgo/brisk/internal/wire"
)

// Decoded JSON is mostly small maps within each other. The kernel would stop at
// every one, so they are written here, with their members on the stack.

// tryDecoded is the quick attempt at appendAny, for what Unmarshal puts in an
// interface. b has room for any number.
func (e *Encoder) tryDecoded(b []byte, v any) (_ []byte, done bool) {
	switch v := v.(type) {
	case nil:
		return append(b, "null"...), true
	case string:
		return e.appendString(b, v), true
	case bool:
		return strconv.AppendBool(b, v), true
	case float64:
		if isFinite(v) {
			return wire.AppendFloat(b, v, 64), true
		}
	case map[string]any:
		if len(v) > 0 && len(v) <= few && e.shallow() {
			return e.trySmallMap(b, v)
		}
	case []any:
		if startsWithMap(v) && e.shallow() {
			return e.appendListOfMaps(b, v), true
		}
	}
	return b, false
}

// appendDecoded is appendAny with the quick attempt.
func (e *Encoder) appendDecoded(b []byte, v any) []byte {
	b, done := e.tryDecoded(b, v)
	if !done {
		b = e.appendAny(b, v)
	}
	return b
}

func startsWithMap(list []any) bool {
	if len(list) == 0 {
		return false
	}
	_, ok := list[0].(map[string]any)
	return ok
}

// trySmallMap writes a map of a few members. It declines if two keys start alike.
func (e *Encoder) trySmallMap(b []byte, m map[string]any) (_ []byte, done bool) {
	var keys [few]string
	var values [few]any
	n := 0
	for k, v := range m {
		keys[n%few], values[n%few] = k, v
		n++
	}
	order := [few]uint8{0, 1, 2, 3}
	if n > 1 && !e.engine.UnsortedMaps {
		places, ok := rankFew(keys[:n])
		if !ok {
			return b, false
		}
		for k, place := range places {
			order[place%few] = uint8(k)
		}
	}

	e.level++
	before := byte('{')
	for _, k := range order[:n] {
		b = e.appendMember(append(b, before), keys[k%few], values[k%few])
		if e.failed() {
			break
		}
		before = ','
	}
	return e.closeLevel(b, '}'), true
}

// appendMember writes one member of a map[string]any.
func (e *Encoder) appendMember(b []byte, key string, v any) []byte {
	b = e.appendString(e.appendNewline(b), key)
	if e.failed() {
		return b
	}
	b = append(b, ':')
	if e.style&Indented != 0 {
		b = append(b, ' ')
	}
	return e.appendDecoded(b, v)
}

func (e *Encoder) appendListOfMaps(b []byte, list []any) []byte {
	e.level++
	before := byte('[')
	for _, v := range list {
		b = append(e.reserve(b, 0), before)
		b = e.appendDecoded(e.appendNewline(b), v)
		if e.failed() {
			break
		}
		before = ','
	}
	return e.closeLevel(b, ']')
}

// closeLevel leaves an array or object that is not empty.
func (e *Encoder) closeLevel(b []byte, closer byte) []byte {
	e.level--
	if e.failed() {
		return b
	}
	return append(e.appendNewline(b), closer)
}
