package json_test

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/briskgo/brisk/json"
)

// A plain is a JSON value as a tree that encoding/json has read. It is the model
// that Nodes and edits are compared with, and follows the RFCs' words with no care for speed.
type plain struct {
	first byte   // of the text
	raw   string // the text; empty once something within has changed
	items []plainItem
}

type plainItem struct {
	name   string
	rawKey string // empty for an element, or a key that has no text yet
	value  *plain
}

// readPlain reads valid JSON.
func readPlain(data []byte) *plain {
	raw := strings.Trim(string(data), " \t\r\n")
	p := &plain{first: raw[0], raw: raw}
	if !p.isContainer() {
		return p
	}
	dec := stdjson.NewDecoder(strings.NewReader(raw))
	_, err := dec.Token()
	for err == nil && dec.More() {
		var item plainItem
		if p.first == '{' {
			start := dec.InputOffset()
			key, _ := dec.Token()
			item.name, item.rawKey = key.(string), strings.TrimLeft(raw[start:dec.InputOffset()], ", \t\r\n")
		}
		var value stdjson.RawMessage
		err = dec.Decode(&value)
		item.value = readPlain(value)
		p.items = append(p.items, item)
	}
	return p
}

func (p *plain) isContainer() bool { return p.first == '[' || p.first == '{' }

func (p *plain) clone() *plain {
	c := &plain{first: p.first, raw: p.raw, items: slices.Clone(p.items)}
	for i := range c.items {
		c.items[i].value = c.items[i].value.clone()
	}
	return c
}

// differs says how got departs from p. What has not changed must have the same text.
func (p *plain) differs(got *plain) error {
	if p.raw != "" && got.raw != p.raw || got.first != p.first || len(got.items) != len(p.items) {
		return fmt.Errorf("got %s, want %c with %d items: %s", got.raw, p.first, len(p.items), p.raw)
	}
	for i, want := range p.items {
		item := got.items[i]
		if item.name != want.name || want.rawKey != "" && item.rawKey != want.rawKey {
			return fmt.Errorf("got the key %s, want %q", item.rawKey, want.name)
		}
		if err := want.value.differs(item.value); err != nil {
			return err
		}
	}
	return nil
}

var (
	plainPointer = regexp.MustCompile(`^(/([^/~]|~[01])*)*$`)
	plainIndex   = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)
	stepEscaper  = strings.NewReplacer("~", "~0", "/", "~1")
)

func plainSteps(pointer string) ([]string, error) {
	if !plainPointer.MatchString(pointer) || !utf8.ValidString(pointer) {
		return nil, json.ErrBadPointer
	}
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	return steps, nil
}

// position returns the last item that a step names, or -1. The error is for a repeated key.
func (p *plain) position(step string) (at int, err error) {
	at = -1
	if n, bad := strconv.Atoi(step); p.first == '[' && bad == nil && plainIndex.MatchString(step) && n < len(p.items) {
		at = n
	}
	for i, item := range p.items {
		if p.first == '{' && item.name == step {
			if at >= 0 {
				err = json.ErrDuplicateKey
			}
			at = i
		}
	}
	return at, err
}

// A plainPlace is where a pointer leads. The whole document is the element of a holder.
type plainPlace struct {
	parent *plain
	step   string
	at     int
	root   bool
	way    []*plain
}

func (p plainPlace) value() *plain { return p.parent.items[p.at].value }

// change returns the items of p's parent, after noting that the text around them is no longer known.
func (p plainPlace) change() *[]plainItem {
	for _, v := range p.way {
		v.raw = ""
	}
	return &p.parent.items
}

type plainDoc struct{ holder *plain }

func newPlainDoc(data []byte) plainDoc {
	return plainDoc{&plain{first: '[', items: []plainItem{{value: readPlain(data)}}}}
}

func (d plainDoc) root() *plain { return d.holder.items[0].value }

func (d plainDoc) locate(pointer string) (plainPlace, error) {
	steps, err := plainSteps(pointer)
	p := plainPlace{parent: d.holder, root: len(steps) == 0}
	for _, step := range steps {
		if p.at < 0 {
			return p, json.ErrNotFound
		}
		p.parent, p.step = p.value(), step
		p.way = append(p.way, p.parent)
		p.at, err = p.parent.position(step)
		if err != nil {
			break
		}
	}
	return p, err
}

func (d plainDoc) existing(pointer string) (plainPlace, error) {
	p, err := d.locate(pointer)
	if err == nil && p.at < 0 {
		err = json.ErrNotFound
	}
	return p, err
}

// put is Set or, with insert, the operation add.
func (d plainDoc) put(pointer string, v *plain, insert bool) error {
	p, err := d.locate(pointer)
	if err != nil {
		return err
	}
	items, inArray := p.change(), p.parent.first == '[' && !p.root
	switch {
	case p.at >= 0 && inArray && insert:
		*items = slices.Insert(*items, p.at, plainItem{value: v})
	case p.at >= 0:
		(*items)[p.at].value = v
	case p.parent.first == '{':
		*items = append(*items, plainItem{name: p.step, value: v})
	case inArray && (p.step == "-" || insert && p.step == strconv.Itoa(len(*items))):
		*items = append(*items, plainItem{value: v})
	default:
		return json.ErrNotFound
	}
	return nil
}

func (d plainDoc) delete(pointer string) error {
	p, err := d.existing(pointer)
	if err != nil {
		return err
	}
	if p.root {
		return json.ErrBadPointer
	}
	items := p.change()
	*items = slices.Delete(*items, p.at, p.at+1)
	return nil
}

func (d plainDoc) edit(e json.Edit) error {
	if _, err := d.existing(e.Pointer); e.IfPresent && errors.Is(err, json.ErrNotFound) {
		return nil
	}
	if e.Delete {
		return d.delete(e.Pointer)
	}
	raw, err := stdjson.Marshal(e.Value)
	if err != nil {
		return err
	}
	return d.put(e.Pointer, readPlain(raw), false)
}

func (d plainDoc) patch(patch *plain) error {
	if patch.first != '[' {
		return json.ErrBadPatch
	}
	for _, op := range patch.items {
		if err := d.operate(op.value); err != nil {
			return err
		}
	}
	return nil
}

func (d plainDoc) operate(op *plain) error {
	members, texts := map[string]*plain{}, map[string]string{}
	for _, name := range []string{"op", "path", "from", "value"} {
		at, err := op.position(name)
		if err != nil {
			return json.ErrBadPatch
		}
		if at >= 0 {
			members[name] = op.items[at].value
		}
		var text string
		if at >= 0 && members[name].first == '"' && stdjson.Unmarshal([]byte(members[name].raw), &text) == nil {
			texts[name] = text
		}
	}
	isPointer := func(name string) bool {
		text, ok := texts[name]
		return ok && plainPointer.MatchString(text)
	}
	path, from, value := texts["path"], texts["from"], members["value"]
	complete := map[string]bool{
		"add": value != nil, "replace": value != nil, "test": value != nil, "remove": true,
		"copy": isPointer("from"), "move": isPointer("from") && !strings.HasPrefix(path, from+"/"),
	}
	if !complete[texts["op"]] || !isPointer("path") {
		return json.ErrBadPatch
	}

	switch texts["op"] {
	case "add":
		return d.put(path, value.clone(), true)
	case "remove":
		return d.delete(path)
	case "replace":
		if _, err := d.existing(path); err != nil {
			return err
		}
		return d.put(path, value.clone(), false)
	case "test":
		p, err := d.existing(path)
		if errors.Is(err, json.ErrNotFound) {
			return json.ErrTestFailed
		}
		if err != nil {
			return err
		}
		return p.value().test(value)
	}
	p, err := d.existing(from)
	if err != nil || texts["op"] == "move" && from == path {
		return err
	}
	value = p.value().clone()
	if texts["op"] == "move" {
		if err := d.delete(from); err != nil {
			return err
		}
	}
	return d.put(path, value, true)
}

// errBeyondModel is for an exponent that big.Rat would take too long over.
var errBeyondModel = errors.New("beyond the model")

var longExponent = regexp.MustCompile(`[eE][-+]?[0-9]{4}`)

func (p *plain) test(want *plain) error {
	if !want.isContainer() {
		return p.testScalar(want)
	}
	if p.first != want.first || len(p.items) != len(want.items) {
		return json.ErrTestFailed
	}
	for at, item := range want.items {
		if want.first == '{' {
			var err error
			at, err = p.position(item.name)
			if _, own := want.position(item.name); err != nil || own != nil {
				return json.ErrDuplicateKey
			}
		}
		if at < 0 {
			return json.ErrTestFailed
		}
		if err := p.items[at].value.test(item.value); err != nil {
			return err
		}
	}
	return nil
}

func (p *plain) testScalar(want *plain) error {
	var values [2]string
	for i, v := range []*plain{p, want} {
		switch {
		case v.first == '"':
			_ = stdjson.Unmarshal([]byte(v.raw), &values[i])
			values[i] = "string " + values[i]
		case v.first > '9':
			values[i] = string(v.first)
		case longExponent.MatchString(v.raw):
			return errBeyondModel
		default:
			number, _ := new(big.Rat).SetString(v.raw)
			values[i] = number.String()
		}
	}
	if values[0] != values[1] {
		return json.ErrTestFailed
	}
	return nil
}

func plainMerge(target, patch *plain) (*plain, error) {
	if patch.first != '{' {
		return patch, nil
	}
	if target == nil || target.first != '{' {
		target = &plain{first: '{'}
	}
	for _, change := range patch.items {
		target.raw = ""
		at, err := target.position(change.name)
		if _, own := patch.position(change.name); err != nil || own != nil {
			return nil, json.ErrDuplicateKey
		}
		if at < 0 {
			at = len(target.items)
			target.items = append(target.items, plainItem{name: change.name, rawKey: change.rawKey})
		}
		if change.value.first == 'n' {
			target.items = slices.Delete(target.items, at, at+1)
			continue
		}
		target.items[at].value, err = plainMerge(target.items[at].value, change.value)
		if err != nil {
			return nil, err
		}
	}
	return target, nil
}

// A textMaker draws JSON with odd spacing, escapes and, now and then, repeated keys.
type textMaker struct{ *rand.Rand }

func newTextMaker(seed uint64) textMaker { return textMaker{rand.New(rand.NewPCG(seed, 1))} }

// seeds returns how many documents a test draws: n, or a fifth under -short.
func seeds(n uint64) uint64 {
	if testing.Short() {
		return n / 5
	}
	return n
}

func (m textMaker) pick(from ...string) string { return from[m.IntN(len(from))] }
func (m textMaker) space() string              { return m.pick("", "", "", " ", "\n\t ", "\r\n") }

func (m textMaker) key() string {
	if m.IntN(3) == 0 {
		return fmt.Sprintf(`"%s%d"`, m.pick("", "k", "long_common_prefix_"), m.IntN(60))
	}
	return m.pick(`""`, `"a"`, `"\u0061"`, `"b"`, `"ab"`, `"-"`, `"a/b"`, `"a\/b"`, `"~1"`, `"é"`, `"\""`, `"\\"`, `"<"`, "\"\xff\"", `"\ud800"`, `"1234567"`, `"12345678"`)
}

func (m textMaker) value(depth int) string {
	var items []string
	switch kind := m.IntN(5); {
	case depth > 0 && kind < 2:
		for range m.IntN(3 + 2*depth) {
			items = append(items, m.space()+m.key()+m.space()+":"+m.space()+m.value(depth-1)+m.space())
		}
		return "{" + strings.Join(items, ",") + m.space() + "}"
	case depth > 0 && kind < 4:
		for range m.IntN(3 + 2*depth) {
			items = append(items, m.space()+m.value(depth-1)+m.space())
		}
		return "[" + strings.Join(items, ",") + m.space() + "]"
	}
	return m.pick(
		"null", "null", "true", "false", "0", "-0", "1", "1.0", "10e-1", "-12", "2.5E+3", "1e999", "0.1234567890123456789012",
		"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "18446744073709551615", "18446744073709551616",
		m.key(), `"],}\\"`, `"`+strings.Repeat("x", m.IntN(150))+m.pick("", `\n`, "世")+`"`,
	)
}

// pointer draws one that mostly leads to a value in p, or just past one.
func (m textMaker) pointer(p *plain) (pointer string, to *plain) {
	for len(p.items) > 0 && (pointer == "" || m.IntN(3) > 0) && m.IntN(20) > 0 {
		at := m.IntN(len(p.items))
		step := strconv.Itoa(at)
		if p.first == '{' {
			step = stepEscaper.Replace(p.items[at].name)
		}
		pointer, p = pointer+"/"+step, p.items[at].value
	}
	if p.isContainer() && m.IntN(2) == 0 || m.IntN(30) == 0 {
		pointer += "/" + m.pick("-", "-", "0", strconv.Itoa(len(p.items)), "a", "new", "<", "00", "~", "x/y")
	}
	return pointer, p
}

// edits draws a run of edits for data of which only the last may fail.
func (m textMaker) edits(data []byte, count int) (edits []json.Edit) {
	d := newPlainDoc(data)
	for n := range count {
		e := json.Edit{Value: json.RawMessage(m.value(2)), Delete: m.IntN(3) == 0, IfPresent: m.IntN(5) == 0}
		e.Pointer, _ = m.pointer(d.root())
		if d.edit(e) == nil || n == count-1 && m.IntN(2) == 0 {
			edits = append(edits, e)
		}
	}
	return edits
}

// patch draws a JSON Patch for data of which only the last operation may fail.
func (m textMaker) patch(data []byte, count int) []byte {
	d := newPlainDoc(data)
	var ops []string
	for n := range count {
		path, to := m.pointer(d.root())
		from, _ := m.pointer(d.root())
		name, value := m.pick("add", "add", "remove", "replace", "move", "copy", "test"), m.value(2)
		if name == "test" && m.IntN(4) > 0 {
			value = m.respell(to)
		}
		quoted, _ := stdjson.Marshal(map[string]string{"op": name, "path": path, "from": from})
		op := `{"value":` + value + "," + string(quoted[1:])
		trial := plainDoc{d.holder.clone()}
		if trial.operate(readPlain([]byte(op))) == nil {
			d, ops = trial, append(ops, op)
		} else if n == count-1 && m.IntN(2) == 0 {
			ops = append(ops, op)
		}
	}
	return []byte("[" + strings.Join(ops, ",") + "]")
}

// respell writes p with its members in another order.
func (m textMaker) respell(p *plain) string {
	if !p.isContainer() {
		return p.raw
	}
	var items []string
	for _, item := range p.items {
		text := m.respell(item.value)
		if p.first == '{' {
			key, _ := stdjson.Marshal(item.name)
			items = slices.Insert(items, m.IntN(len(items)+1), string(key)+":"+text)
		} else {
			items = append(items, text)
		}
	}
	return string(p.first) + strings.Join(items, ",") + string(p.first+2)
}
