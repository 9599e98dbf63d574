package difftest

import (
	"encoding/json"
	"math"
	"math/big"
	"net"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Value draws an addressable value of type t. It holds no cycles.
func (g *Gen) Value(t reflect.Type) reflect.Value {
	g.budget, g.refs = 40, nil
	return g.value(t)
}

func (g *Gen) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	g.fill(v)
	return v
}

func (g *Gen) fill(v reflect.Value) {
	if v.Kind() != reflect.Struct && g.oneIn(5) || g.fillKnown(v) {
		return
	}
	switch {
	case v.CanInt():
		v.SetInt(int64(g.integer()))
	case v.CanUint():
		v.SetUint(g.integer())
	case v.CanFloat():
		v.SetFloat(g.float(v.Type().Bits()))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString(g.text())
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		g.fillStruct(v)
	case g.budget > 0:
		g.budget--
		g.fillReference(v)
	}
}

func (g *Gen) fillStruct(v reflect.Value) {
	sparse := g.oneIn(4)
	for i := range v.NumField() {
		f := v.Type().Field(i)
		if !isReachable(f) || sparse && !g.oneIn(6) {
			continue
		}
		g.fill(field(v, i))
		if raw := reflect.Indirect(field(v, i)); isEmbed(f) && raw.IsValid() && raw.Type() == rawType {
			members := []node{g.anyNode(1).named(g.literal())}
			raw.SetBytes(g.print(nil, node{text: "{", kids: members[:g.below(2)]}, g.oneIn(2)))
		}
	}
}

// isEmbed reports whether f has the "embed" option, under any of the names that it has had.
func isEmbed(f reflect.StructField) bool {
	tag := f.Tag.Get("json")
	return strings.Contains(tag, ",embed") || strings.Contains(tag, ",inline") || strings.Contains(tag, ",unknown")
}

func (g *Gen) fillReference(v reflect.Value) {
	t := v.Type()
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(g.value(t.Elem()).Addr())
		g.refs = append(g.refs, addressable(v))
	case reflect.Slice:
		n := g.length()
		size := n + pick(g, 0, 0, 2) // spare capacity holds stale elements
		v.Set(reflect.MakeSlice(t, size, size))
		for i := range size {
			g.fill(v.Index(i))
		}
		v.SetLen(n)
	case reflect.Map:
		g.fillMap(v)
		g.refs = append(g.refs, addressable(v))
	case reflect.Interface:
		if dynamic := g.implementation(t); dynamic != nil {
			v.Set(g.value(dynamic))
		}
	}
}

// fillMap leaves out keys that would be written like an earlier one, since
// encoding/json puts those in no fixed order.
func (g *Gen) fillMap(v reflect.Value) {
	v.Set(reflect.MakeMap(v.Type()))
	seen := map[string]bool{}
	for range g.length() {
		key := g.value(v.Type().Key())
		if key.Kind() == reflect.String && key.Type().Name() == "string" && g.oneIn(2) {
			key.SetString(pick(g, tagNames...))
		}
		if !key.Comparable() || !key.Equal(key) {
			continue
		}
		if name := keyText(key); !seen[name] {
			seen[name] = true
			v.SetMapIndex(key, g.value(v.Type().Elem()))
		}
	}
}

// keyText returns the encoding of a map with just this key, or "" if it has none.
func keyText(key reflect.Value) string {
	defer func() { _ = recover() }() // encoding/json panics on a nil interface key
	m := reflect.MakeMap(reflect.MapOf(key.Type(), reflect.TypeFor[bool]()))
	m.SetMapIndex(key, reflect.ValueOf(true))
	text, _ := json.Marshal(m.Interface())
	return string(text)
}

var decodedTypes = typesOf("", 0.0, false, []any{}, map[string]any{})

// implementation draws a type that an interface of type t can hold, or nil.
func (g *Gen) implementation(t reflect.Type) reflect.Type {
	if t == anyType && g.oneIn(2) {
		return pick(g, decodedTypes...)
	}
	for range 50 {
		dynamic := g.leafType()
		if g.oneIn(2) {
			dynamic = reflect.PointerTo(dynamic)
		}
		if dynamic.Kind() != reflect.Interface && dynamic.Implements(t) {
			return dynamic
		}
	}
	return nil
}

// fillKnown fills the types whose contents must follow rules of their own.
func (g *Gen) fillKnown(v reflect.Value) bool {
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = g.time()
	case *json.Number:
		*p = json.Number(g.number())
		if g.hostile && g.oneIn(4) {
			*p = json.Number(pick(g, badTokens...))
		}
	case *json.RawMessage:
		*p = g.fragment()
	case interface{ setText([]byte) }:
		p.setText(g.fragment())
	case *big.Int:
		p.Lsh(big.NewInt(int64(g.integer())), uint(g.below(80)))
	case *net.IP:
		*p = net.IPv4(10, 0, byte(g.below(256)), 1)
	case *netip.Addr:
		*p = netip.AddrFrom4([4]byte{10, 0, byte(g.below(256)), 1})
	case *refuser:
		p.Refuse = g.hostile && g.oneIn(2)
	default:
		return false
	}
	return true
}

// fragment draws what a MarshalJSON method might return.
func (g *Gen) fragment() []byte {
	data := g.print(nil, g.anyNode(2), g.oneIn(2))
	if g.hostile && g.oneIn(3) {
		return g.corrupt(data)
	}
	return data
}

// integer favours the values next to a power of two or ten, of either sign.
func (g *Gen) integer() uint64 {
	var n uint64
	switch g.below(4) {
	case 0:
		return uint64(g.below(130))
	case 1:
		n = 1<<pick(g, 7, 8, 15, 16, 31, 32, 53, 63, 0) + uint64(g.below(3)) - 1
	case 2:
		n = uint64(math.Pow10(g.below(19))) + uint64(g.below(3)) - 1
	default:
		n = g.rand.Uint64() >> g.below(64)
	}
	return pick(g, n, n, -n)
}

var edgeFloats = []float64{
	math.Copysign(0, -1), 1e-6, 9.999999999999999e-7, 1e-7, 1e-9, 1e-10, 1e20, 1e21, 9.999999999999999e20, 1e22, 1e23,
	0.1, 0.3, 1 << 53, 1 << 24, 1 << 63, math.MaxFloat32, math.SmallestNonzeroFloat32,
	math.MaxFloat64, math.SmallestNonzeroFloat64, 2.2250738585072014e-308,
}

func (g *Gen) float(bits int) float64 {
	var f float64
	switch g.below(6) {
	case 0:
		f = pick(g, edgeFloats...) * pick(g, 1.0, -1.0)
	case 1:
		f = float64(int64(g.integer()))
	case 2:
		f = math.Float64frombits(g.rand.Uint64())
	case 3:
		f = g.rand.NormFloat64() * math.Pow10(g.below(34)-10)
	default:
		f = float64(g.below(2_000_000)-1_000_000) / math.Pow10(g.below(8))
	}
	if g.hostile && g.oneIn(8) {
		return pick(g, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	if math.IsNaN(f) || bits == 32 && math.Abs(f) > math.MaxFloat32 {
		return 1.5
	}
	return f
}

var textPieces = []string{
	`"`, `\`, "/", "<", ">", "&", "'", "\n", "\r", "\t", "\b", "\f", "\x00", "\x1f", "\x7f", " ", `\u0041`,
	"é", "Привет", "日本語", "😀", "\u2027", "\u2028", "\u2029", "\ufffd", "\uffff", "\U0010ffff", "\u0080", "\u07ff", "\u0800",
	"\xff", "\x80", "\xc3", "\xc0\x80", "\xe2\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80",
}

// text puts the characters that need care at all offsets within plain runs.
func (g *Gen) text() string {
	const plain = "the quick brown fox JUMPS over 13 lazy dogs; then_it-sleeps (at last), until: morning"
	if g.oneIn(8) {
		return pick(g, "", "null", "true", "12", "-1.5", `"q"`, strconv.Itoa(g.below(1000)))
	}
	var b strings.Builder
	for range 1 + g.below(3) {
		b.WriteString(plain[:g.below(pick(g, 4, 10, 20, len(plain)))])
		if g.oneIn(2) {
			b.WriteString(strings.Repeat(pick(g, textPieces...), pick(g, 1, 1, 1, g.length())))
		}
	}
	if g.strict {
		return strings.ToValidUTF8(b.String(), "?")
	}
	return b.String()
}

func (g *Gen) time() time.Time {
	if g.oneIn(6) {
		return time.Time{}
	}
	year, offset := pick(g, 0, 1, 1969, 2000, 2024, 2100, 9999), pick(g, 0, 3600, -34200, 86340, 3601, -59)
	if g.hostile && g.oneIn(3) {
		year, offset = pick(g, -1, 10000, year), pick(g, 86400, -360000, offset)
	}
	nanos := pick(g, 0, 0, 1, 120_000_000, g.below(1e9))
	return time.Date(year, time.Month(1+g.below(12)), 1+g.below(31), g.below(24), g.below(60), g.below(60), nanos,
		pick(g, time.UTC, time.FixedZone("", offset)))
}
