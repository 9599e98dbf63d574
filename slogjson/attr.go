package slogjson

import (
	"log/slog"
	"math"
	"sync"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/pool"
	"github.com/briskgo/brisk/internal/wire"
)

// An encoder is the state for writing one line.
//
// Every member is written with a comma after it, and closing an object takes the
// last one back. So a group that turns out empty is undone by cutting it off.
type encoder struct {
	room    []byte // empty, for the line to start in
	replace func(groups []string, a slog.Attr) slog.Attr
	path    []string  // the open groups, for replace; nil among the built-in attributes
	names   [8]string // room for path
}

const (
	// firstRoom and maxRoom bound the buffer that an idle encoder keeps.
	firstRoom = 1 << 10
	maxRoom   = 64 << 10
)

var encoders = sync.Pool{New: func() any { return &encoder{room: make([]byte, 0, firstRoom)} }}

func newEncoder(replace func([]string, slog.Attr) slog.Attr) *encoder {
	e := encoders.Get().(*encoder)
	e.replace = replace
	return e
}

// release gives up e and b, which is what became of its room.
func (e *encoder) release(b []byte) {
	if cap(b) > maxRoom {
		pool.Put(b)
	} else if cap(b) > cap(e.room) {
		e.room = b[:0]
	}
	if e.replace != nil {
		*e = encoder{room: e.room}
	}
	encoders.Put(e)
}

// reserve moves b to recycled memory before a value that is too large for any
// encoder's room. It allows for some escapes.
func reserve(b []byte, size int) []byte {
	if size > maxRoom && size > cap(b)-len(b) {
		return append(pool.Get(2*len(b)+size+size/4), b...)
	}
	return b
}

// builtIns appends the time, level, source and message of r.
func (e *encoder) builtIns(b []byte, r *slog.Record, addSource bool) []byte {
	if e.replace != nil {
		if !r.Time.IsZero() {
			b, _ = e.attr(b, slog.TimeKey, slog.TimeValue(r.Time))
		}
		b, _ = e.attr(b, slog.LevelKey, slog.AnyValue(r.Level))
		if addSource {
			b = e.callSite(b, r)
		}
		b, _ = e.attr(b, slog.MessageKey, slog.StringValue(r.Message))
		return b
	}
	if !r.Time.IsZero() {
		b = append(appendTime(append(b, `"time":`...), r.Time), ',')
	}
	b = append(appendLevel(append(b, `"level":`...), r.Level), ',')
	if addSource {
		b = e.callSite(b, r)
	}
	return append(appendString(append(b, `"msg":`...), r.Message), ',')
}

// attr appends one attribute, and reports whether it counts towards filling its group.
func (e *encoder) attr(b []byte, key string, v slog.Value) ([]byte, bool) {
	kind := v.Kind()
	if kind == slog.KindLogValuer {
		v = v.Resolve()
		kind = v.Kind()
	}
	if e.replace != nil && kind != slog.KindGroup {
		a := e.replace(e.path, slog.Attr{Key: key, Value: v})
		key, v = a.Key, a.Value.Resolve()
		kind = v.Kind()
	}

	switch kind {
	case slog.KindGroup:
		return e.group(b, key, v.Group())
	case slog.KindAny:
		return e.other(b, key, v.Any())
	}
	b = appendKey(b, key)
	switch kind {
	case slog.KindString:
		s := v.String()
		b = appendString(reserve(b, len(s)), s)
	case slog.KindInt64:
		b = wire.AppendInt(b, v.Int64())
	case slog.KindUint64:
		b = wire.AppendUint(b, v.Uint64())
	case slog.KindDuration:
		b = wire.AppendInt(b, int64(v.Duration()))
	case slog.KindTime:
		b = appendTime(b, v.Time())
	case slog.KindBool:
		b = appendBool(b, v.Bool())
	case slog.KindFloat64:
		if f := v.Float64(); math.Abs(f) <= math.MaxFloat64 {
			b = wire.AppendFloat(b, f, 64)
		} else {
			b = appendAny(b, f) // for the error
		}
	}
	return append(b, ','), true
}

func (e *encoder) attrs(b []byte, attrs []slog.Attr) (_ []byte, filled bool) {
	for i := range attrs {
		var kept bool
		b, kept = e.attr(b, attrs[i].Key, attrs[i].Value)
		filled = filled || kept
	}
	return b, filled
}

// group appends attrs as an object or, if key is empty, as members of the current one.
func (e *encoder) group(b []byte, key string, attrs []slog.Attr) ([]byte, bool) {
	if len(attrs) == 0 {
		return b, !behavior.LogDropsEmptyGroup
	}
	if key == "" {
		return e.attrs(b, attrs)
	}
	start := len(b)
	tracked := e.path != nil
	if tracked {
		e.path = append(e.path, key)
	}
	b, filled := e.attrs(openGroup(b, key), attrs)
	if tracked {
		e.path = e.path[:len(e.path)-1]
	}
	if !filled {
		return b[:start], false
	}
	return closeGroup(b), true
}

// other appends an attribute of kind Any.
func (e *encoder) other(b []byte, key string, v any) ([]byte, bool) {
	if source, ok := v.(*slog.Source); ok {
		return e.source(b, key, source)
	}
	if v == nil && key == "" {
		return b, false
	}
	return append(appendAny(appendKey(b, key), v), ','), true
}

func appendKey(b []byte, key string) []byte { return append(appendString(b, key), ':') }

func openGroup(b []byte, key string) []byte { return append(appendKey(b, key), '{') }

func closeGroup(b []byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, '}', ',')
}
