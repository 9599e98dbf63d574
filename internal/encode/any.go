package encode

import (
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// Decoded JSON is mostly small maps within each other. The kernel would stop at
// every one, so they are written here, with their members on the stack.

// any writes the value in the interface at p.
func (e *Encoder) any(b []byte, p *any) []byte {
	if b, ok := e.decoded(b, *p); ok {
		return b
	}
	return e.held(b, p)
}

// decoded is the quick attempt at held, for what Unmarshal puts in an interface.
func (e *Encoder) decoded(b []byte, v any) ([]byte, bool) {
	switch v := v.(type) {
	case string:
		return e.string(b, v), true
	case float64:
		if v-v == 0 { // finite
			return wire.AppendFloat(b, v, 64), true
		}
	case map[string]any:
		if uint(len(v)-1) < few && e.shallow() {
			return e.smallMap(b, v)
		}
	case []any:
		if holdsMaps(v) && e.shallow() {
			return e.mapList(b, v), true
		}
	}
	return b, false
}

func holdsMaps(list []any) bool {
	if len(list) == 0 {
		return false
	}
	_, ok := list[0].(map[string]any)
	return ok
}

func (e *Encoder) smallMap(b []byte, m map[string]any) ([]byte, bool) {
	var keys [few]string
	var values [few]any
	n := 0
	for k, v := range m {
		keys[n%few], values[n%few] = k, v
		n++
	}
	var order [few]uint8
	if n > 1 {
		places, ok := rankFew(keys[:n])
		if !ok {
			return b, false
		}
		for k, place := range places {
			order[place%few] = uint8(k)
		}
	}

	e.Level++
	before := byte('{')
	for _, k := range order[:n] {
		b, before = e.newline(append(e.reserve(b, 0), before)), ','
		if b = append(wire.AppendString(b, keys[k%few], e.escaping), ':'); e.style&Indented != 0 {
			b = append(b, ' ')
		}
		var done bool
		if b, done = e.decoded(b, values[k%few]); !done {
			b = e.loose(b, values[k%few])
		}
		if e.err != nil {
			break
		}
	}
	e.Level--
	return append(e.newline(b), '}'), true
}

func (e *Encoder) mapList(b []byte, list []any) []byte {
	e.Level++
	before := byte('[')
	for i := 0; i < len(list) && e.err == nil; i++ {
		b, before = e.any(e.newline(append(e.reserve(b, 0), before)), &list[i]), ','
	}
	e.Level--
	return append(e.newline(b), ']')
}

func (e *Encoder) newline(b []byte) []byte {
	if e.style&Indented != 0 {
		b = e.lead(b, vector.LeadNewline, 0)
	}
	return b
}
