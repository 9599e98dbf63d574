package slogjson_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"runtime"
	"strings"
	"time"
)

type (
	valuer        struct{ v slog.Value }
	endlessValuer struct{}
	rawJSON       string
	failingJSON   struct{}
	panickingJSON struct{ cause any }
	pointerError  struct{ text string }
	jsonError     struct{}
	textKey       int
	user          struct {
		Name  string         `json:"name"`
		Age   int            `json:"age,omitempty"`
		Score float64        `json:"score"`
		Extra any            `json:"extra"`
		Tags  map[string]int `json:"tags,omitempty"`
	}
)

func (v valuer) LogValue() slog.Value                { return v.v }
func (v endlessValuer) LogValue() slog.Value         { return slog.AnyValue(v) }
func (r rawJSON) MarshalJSON() ([]byte, error)       { return []byte(r), nil }
func (failingJSON) MarshalJSON() ([]byte, error)     { return nil, errors.New("no \"luck\"\n") }
func (p panickingJSON) MarshalJSON() ([]byte, error) { panic(p.cause) }
func (e *pointerError) Error() string                { return e.text }
func (jsonError) Error() string                      { return "as text" }
func (jsonError) MarshalJSON() ([]byte, error)       { return []byte(`{ "as": "<json>" }`), nil }
func (k textKey) MarshalText() ([]byte, error)       { return fmt.Appendf(nil, "key<%d>", int(k)), nil }

// A maker builds random inputs for a handler.
type maker struct {
	*rand.Rand
	pieces []string // of text
}

func newMaker(seed uint64, pieces ...string) maker {
	return maker{rand.New(rand.NewPCG(seed, 0)), append(pieces,
		"a", "id", "name", "request_id", "a longer run of plain text, over 32 bytes", " ", `"`, `\`, "\n", "\r", "\t", "\b", "\f",
		"\x00", "\x1f", "\x7f", "<&>", "{", ",", "é", "世界", "😀", "\u2028", "\u2029", "\ufffd", "\xff", "\xe2\x80", "\xed\xa0\x80")}
}

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) text() string {
	var s strings.Builder
	for range pick(m, 0, 1, 1, 1, 2, 3, 8) {
		s.WriteString(pick(m, m.pieces...))
	}
	if m.IntN(500) == 0 {
		return strings.Repeat(s.String(), 1000)
	}
	return s.String()
}

func (m maker) key() string {
	return pick(m, m.text(), m.text(), "k", "", "drop", "wrap", "hollow", "lazy", "path", slog.MessageKey)
}

func (m maker) level() slog.Level { return slog.Level(pick(m, -4, 0, 4, 8, m.IntN(40)-20)) }

func (m maker) float() float64 {
	return pick(m, m.NormFloat64(), float64(m.IntN(1e4))/100, math.Float64frombits(m.Uint64()),
		pick(m, 0, math.Copysign(0, -1), 1e21, 1e-7, math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)))
}

func (m maker) time() time.Time {
	t := time.Unix(m.Int64N(1<<32), pick(m, 0, 5e8, m.Int64N(1e9)))
	switch m.IntN(20) {
	case 0:
		return time.Time{}
	case 1:
		t = time.Date(pick(m, -1, 0, 1500, 9999, 10000), pick(m, time.January, time.December), pick(m, 1, 31), 12, 0, 0, 0, time.UTC)
	}
	return t.In(pick(m, time.UTC, time.Local, time.FixedZone("", pick(m, 19800, -3600, 30, -30, -3599, 24*3600, -100*3600))))
}

// pc returns a program counter from a function, from one inlined in it, or from neither.
func (m maker) pc() uintptr {
	var pcs [3]uintptr
	callers(pcs[:])
	return pick(m, pcs[0], pcs[1], pcs[2], 0, 1, reflect.ValueOf(newMaker).Pointer())
}

func callers(pcs []uintptr) { runtime.Callers(1, pcs) }

// other returns a value of kind Any.
func (m maker) other(depth int) any {
	switch m.IntN(8) {
	case 0:
		if depth > 0 {
			return user{m.text(), m.IntN(3), m.float(), m.other(depth - 1), map[string]int{m.text(): 1}}
		}
	case 1:
		if depth > 0 {
			return map[string]any{m.text(): m.other(depth - 1), "n": m.Int(), "s": m.text()}
		}
	case 2:
		return &slog.Source{Function: m.text(), File: m.text(), Line: m.IntN(2)}
	case 3:
		return pick[any](m, errors.New(m.text()), &pointerError{m.text()}, (*pointerError)(nil), jsonError{})
	case 4:
		return pick[any](m, rawJSON(m.text()), rawJSON("[1,\n\"<\u2028>\"]"), failingJSON{}, panickingJSON{m.text()},
			&panickingJSON{errors.ErrUnsupported}, (*panickingJSON)(nil), make(chan int), func() {}, complex(1, 2))
	}
	return pick[any](m, nil, m.level(), slog.KindBool, []byte(m.text()), []string{m.text()}, &user{Name: m.text()}, (*user)(nil),
		(*slog.Source)(nil), json.RawMessage(` {"a" : 1}`), json.Number("1.50"), netip.IPv6Loopback(), map[textKey]bool{1: true, 2: false})
}

func (m maker) value(depth int) slog.Value {
	switch n := m.IntN(14); {
	case n < 3 && depth > 0:
		return slog.GroupValue(m.attrs(depth - 1)...)
	case n == 3 && depth > 0:
		return slog.AnyValue(pick[any](m, valuer{m.value(depth - 1)}, valuer{m.value(depth - 1)}, valuer{slog.GroupValue()}, endlessValuer{}))
	case n < 7:
		return slog.AnyValue(m.other(2))
	}
	whole := m.Uint64() >> m.IntN(64)
	return slog.AnyValue(pick[any](m, m.text(), m.text(), int64(whole), -int64(whole), whole, time.Duration(whole), m.float(), whole%2 == 0, m.time()))
}

func (m maker) attrs(depth int) []slog.Attr {
	attrs := make([]slog.Attr, pick(m, 0, 1, 1, 2, 3, 7))
	for i := range attrs {
		if m.IntN(12) > 0 {
			attrs[i] = slog.Attr{Key: m.key(), Value: m.value(depth)}
		}
	}
	return attrs
}

// replacer returns a ReplaceAttr that acts on the keys that key makes, and on
// the built-in ones. With paths, its results depend on the groups.
func (m maker) replacer(paths bool) func([]string, slog.Attr) slog.Attr {
	dropped := map[string]bool{"drop": true}
	for _, key := range []string{slog.TimeKey, slog.LevelKey, slog.SourceKey, slog.MessageKey, "file", "line"} {
		dropped[key] = m.IntN(4) == 0
	}
	return func(groups []string, a slog.Attr) slog.Attr {
		switch {
		case dropped[a.Key]:
			return slog.Attr{}
		case a.Key == "wrap" && paths:
			return slog.Group("wrapped", "path", 1)
		case a.Key == "wrap":
			return slog.Group("wrapped", slog.Attr{Key: "inner", Value: a.Value})
		case a.Key == "hollow":
			return slog.Group(a.Key)
		case a.Key == "lazy":
			return slog.Any("resolved", valuer{a.Value})
		case paths && (a.Key == "path" || a.Key == "function" || a.Key == slog.MessageKey):
			return slog.String(a.Key, fmt.Sprintf("%#v %v", groups, a.Value.Kind()))
		}
		return a
	}
}
