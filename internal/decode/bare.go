package decode

import (
	"unsafe"

	"github.com/briskgo/brisk/internal/arena"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A bare value is a whole document that is one short string or number. Many
// UnmarshalJSON methods hand theirs to Unmarshal, and for those a Decoder and its
// window would cost more than the reading.
const (
	maxBareString = 64
	maxBareNumber = 24
)

// mayBeBare reports whether data is worth tryBare.
func mayBeBare(data []byte) bool {
	return len(data) > 0 && len(data) <= maxBareString && data[0] <= '9'
}

// tryBare is the quick attempt at Unmarshal for a bare value, and reports whether it has stored that.
func (e *Engine) tryBare(data []byte, v any, memory *arena.Arena) bool {
	pl := e.planFor(v)
	_, p := mem.Split(v)
	if pl == nil || p == nil {
		return false
	}
	if pl.quick == quickString {
		return !e.ZeroCopy && memory == nil && tryBareString(data, (*string)(p))
	}
	if len(data) > maxBareNumber {
		return false
	}

	var room [maxBareNumber + 16]byte
	room[copy(room[:], data)] = ' '
	text := wire.Padded{Start: unsafe.Pointer(&room)}
	switch pl.quick {
	case quickInt64:
		n, end := text.TryUint(0)
		if end == len(data) && int64(n) >= 0 {
			mem.Set(p, n)
			return true
		}
	case quickFloat64:
		f, end := text.TryFloat(0)
		if end == len(data) {
			mem.Set(p, f)
			return true
		}
	}
	return false
}

func tryBareString(data []byte, target *string) bool {
	last := len(data) - 1
	if last == 0 || data[0] != '"' || data[last] != '"' || !vector.Plain(mem.String(data[1:last])) {
		return false
	}
	*target = string(data[1:last])
	return true
}
