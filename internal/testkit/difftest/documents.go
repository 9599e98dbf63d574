package difftest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A node is a JSON value that can be printed with any spacing.
type node struct {
	text string // a whole value, or "[" or "{" for a container
	key  string // quoted; set on the members of an object
	kids []node
}

// Document draws input for a target of type t. Most documents are valid JSON.
// About half stray from the type: in their values' kinds and ranges, and with
// keys that are unknown, repeated, escaped or in another case.
func (g *Gen) Document(t reflect.Type) []byte {
	g.budget = 40
	d := drafter{Gen: g, stray: pick(g, 0, 0, 30, 8)}
	spaced := g.oneIn(3)
	root := d.node(t)
	if g.strict && g.oneIn(3) { // so that options and formats shape all of it
		root = d.encoded(t)
	}
	data := g.space(g.print(g.space(nil, spaced), root, spaced), spaced)
	if g.oneIn(7) {
		return g.corrupt(data)
	}
	return data
}

// A drafter draws the document for a type.
type drafter struct {
	*Gen
	stray int // one choice in so many departs from the type; 0 for none
}

func (d drafter) strays() bool { return d.stray > 0 && d.oneIn(d.stray) }

func (d drafter) node(t reflect.Type) node {
	switch {
	case d.oneIn(25) || d.budget <= 0:
		return node{text: "null"}
	case d.strays() || t.Kind() == reflect.Interface:
		return d.anyNode(2)
	case t == timeType && d.oneIn(3):
		return node{text: pick(d.Gen, oddTimes...)}
	case t.Kind() == reflect.Pointer:
		d.budget--
		return d.node(t.Elem())
	case hasMethods(t) && !d.oneIn(5) || isBytes(t) && !d.oneIn(5):
		return d.encoded(t)
	}
	switch t.Kind() {
	case reflect.Struct:
		return d.disturb(node{text: "{", kids: d.members(t, 0)})
	case reflect.Map:
		n := node{text: "{"}
		for d.budget--; len(n.kids) == 0 != d.oneIn(3); {
			key := d.mapKey(t.Key())
			if !d.strict || !n.has(key) {
				n.kids = append(n.kids, d.node(t.Elem()).named(key))
			}
		}
		return d.disturb(n)
	case reflect.Slice, reflect.Array:
		n := node{text: "["}
		d.budget--
		length := d.length()
		if t.Kind() == reflect.Array && d.strict && !d.strays() {
			length = t.Len()
		}
		for range length {
			n.kids = append(n.kids, d.node(t.Elem()))
		}
		return n
	case reflect.String:
		return node{text: d.literal()}
	case reflect.Float32, reflect.Float64:
		return node{text: d.number()}
	}
	if d.strays() {
		return node{text: d.number()}
	}
	return d.encoded(t)
}

func isBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Kind() == reflect.Uint8
}

// has reports whether the object n has a key that is spelled so.
func (n node) has(key string) bool {
	return slices.ContainsFunc(n.kids, func(kid node) bool { return kid.key == key })
}

func (n node) named(key string) node {
	n.key = key
	return n
}

// encoded draws a value of type t and lets encoding/json write it.
func (d drafter) encoded(t reflect.Type) (n node) {
	n.text = "null"
	defer func() { _ = recover() }() // a method promoted through a nil pointer panics
	if data, err := d.marshal(d.value(t).Addr().Interface()); err == nil {
		n.text = string(data)
	}
	if t.Kind() == reflect.Slice && strings.HasPrefix(n.text, `"`) && d.strays() {
		n.text = pick(d.Gen, oddBase64...)
	}
	return n
}

// members offers a member for each field, even a hidden or conflicting one.
func (d drafter) members(t reflect.Type, depth int) []node {
	var members []node
	skip := pick(d.Gen, 1000, 1000, 4, 2)
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case d.oneIn(skip):
		case inner.Kind() == reflect.Struct && depth < 4 && (f.Anonymous && name == "" || isEmbed(f)):
			members = append(members, d.members(inner, depth+1)...)
		default:
			if name == "" || d.strays() {
				name = f.Name
			}
			for again := true; again; again = d.strays() {
				value := d.node(f.Type)
				if strings.Contains(options, "string") && value.kids == nil && !d.strays() {
					value = node{text: d.quoted(value.text)}
				}
				members = append(members, value.named(d.fieldKey(name)))
			}
		}
	}
	return members
}

// quoted writes a value as the "string" option expects it, or nearly so.
func (d drafter) quoted(text string) string {
	if d.strays() {
		text = pick(d.Gen, " "+text, text+" ", "+"+text, "0"+text, "", "null", "nul", "tru", "0x10", "1_0", "NaN", "Inf", ".5", `"`)
	}
	return d.spell(text)
}

var foldedLetters = strings.NewReplacer("k", "\u212a", "K", "\u212a", "s", "ſ", "S", "ſ")

func (d drafter) fieldKey(name string) string {
	if d.strays() {
		name = pick(d.Gen, strings.ToUpper(name), strings.ToLower(name), foldedLetters.Replace(name),
			strings.ReplaceAll(name, "_", "-"), name+"_", name+"\x00", name[:len(name)-1], name[1:])
	}
	return d.spell(name)
}

func (d drafter) mapKey(t reflect.Type) string {
	text := keyText(d.value(t))
	switch {
	case d.strays():
		return d.quoted(d.number())
	case text == "" || t.Kind() == reflect.String && d.oneIn(2):
		return d.spell(pick(d.Gen, tagNames...))
	}
	return strings.TrimSuffix(text[1:], ":true}")
}

// disturb may reorder an object's members, repeat a key and add unknown ones.
func (d drafter) disturb(n node) node {
	for d.stray > 0 && d.oneIn(4) {
		n.kids = slices.Insert(n.kids, d.below(len(n.kids)+1), d.anyNode(2).named(d.literal()))
	}
	if len(n.kids) > 0 && d.strays() {
		n.kids = append(n.kids, pick(d.Gen, n.kids...))
	}
	if d.oneIn(4) {
		d.rand.Shuffle(len(n.kids), func(i, j int) { n.kids[i], n.kids[j] = n.kids[j], n.kids[i] })
	}
	return n
}

func (g *Gen) anyNode(depth int) node {
	if depth == 0 || !g.oneIn(3) {
		switch g.below(5) {
		case 0:
			return node{text: pick(g, "null", "true", "false")}
		case 1, 2:
			return node{text: g.number()}
		}
		return node{text: g.literal()}
	}
	n := node{text: pick(g, "[", "{")}
	for range g.length() {
		kid := g.anyNode(depth - 1)
		if n.text == "{" {
			kid.key = cmp.Or(pick(g, "", g.literal()), g.spell(pick(g, tagNames...)))
		}
		if g.strict && kid.key != "" && n.has(kid.key) {
			continue
		}
		n.kids = append(n.kids, kid)
	}
	return n
}

func (g *Gen) print(dst []byte, n node, spaced bool) []byte {
	dst = append(dst, n.text...)
	if n.text != "[" && n.text != "{" {
		return dst
	}
	for i, kid := range n.kids {
		if i > 0 {
			dst = append(g.space(dst, spaced), ',')
		}
		if n.text == "{" {
			dst = append(g.space(append(g.space(dst, spaced), kid.key...), spaced), ':')
		}
		dst = g.print(g.space(dst, spaced), kid, spaced)
	}
	return append(g.space(dst, spaced), n.text[0]+2) // ']' and '}' follow their openers by two
}

func (g *Gen) space(dst []byte, spaced bool) []byte {
	if !spaced || g.oneIn(2) {
		return dst
	}
	return append(dst, pick(g, " ", " ", "\t", "\r\n", "\n"+strings.Repeat(" ", g.length()))...)
}

// literal draws a valid string literal.
func (g *Gen) literal() string {
	s := g.spell(g.text())
	if g.oneIn(10) && (!g.strict || g.oneIn(10)) {
		return s[:len(s)-1] + pick(g, oddEscapes...) + pick(g, `"`, `x"`)
	}
	return s
}

// spell quotes s, now and then with more escapes than it needs. Invalid UTF-8
// stays as it is.
func (g *Gen) spell(s string) string {
	eager := g.oneIn(12)
	b := []byte{'"'}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		short := strings.IndexRune("\"\\\b\f\n\r\t", r)
		switch {
		case short >= 0 && !eager:
			b = append(b, '\\', `"\bfnrt`[short])
		case short >= 0 || r < ' ' || eager && r != utf8.RuneError && !g.oneIn(4):
			for _, unit := range utf16.AppendRune(nil, r) {
				b = fmt.Appendf(b, pick(g, `\u%04x`, `\u%04X`), unit)
			}
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(append(b, '"'))
}

// number draws a valid number literal.
func (g *Gen) number() string {
	switch g.below(7) {
	case 0:
		return pick(g, oddNumbers...)
	case 1:
		return strconv.FormatUint(g.integer(), 10)
	case 2:
		return strconv.FormatInt(int64(g.integer()), 10)
	case 3:
		return fmt.Sprintf("%d.%d%d%s%d", g.integer(), g.integer(), g.integer(), pick(g, "e", "E", "e-", "E+"), g.below(pick(g, 30, 340)))
	}
	tame := *g
	tame.hostile = false
	return strconv.FormatFloat(tame.float(64), pick[byte](g, 'g', 'g', 'e', 'f'), pick(g, -1, -1, g.below(22)), 64)
}

// corrupt makes a small change that usually leaves data invalid.
func (g *Gen) corrupt(data []byte) []byte {
	const alphabet = "{}[],:\"\\ \n0.-+eEtn\x00\x1f\x7f\xff"
	i := g.below(len(data) + 1)
	rest := data[min(i+1, len(data)):]
	stray := []byte{alphabet[g.below(len(alphabet))]}
	switch g.below(6) {
	case 0:
		return data[:i]
	case 1:
		return slices.Concat(data[:i], rest)
	case 2:
		return slices.Concat(data[:i], stray, rest)
	case 3:
		return slices.Concat(data[:i], stray, data[i:])
	case 4:
		return slices.Concat(data, stray)
	}
	for i > 0 && strings.IndexByte("[:,", data[i-1]) < 0 {
		i--
	}
	return slices.Concat(data[:i], []byte(pick(g, badTokens...)), data[memberEnd(data, i):])
}
