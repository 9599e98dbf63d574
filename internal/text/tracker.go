package text

import (
	"strconv"
	"strings"
)

// A Path holds the keys and indexes that lead from the top of a document to a value.
type Path []string

// Pointer spells p as a JSON Pointer (RFC 6901).
func (p Path) Pointer() string {
	var pointer strings.Builder
	for _, step := range p {
		step = strings.ReplaceAll(step, "~", "~0")
		step = strings.ReplaceAll(step, "/", "~1")
		pointer.WriteByte('/')
		pointer.WriteString(step)
	}
	return pointer.String()
}

// A Tracker knows the position of a reader in a document: which arrays and
// objects are open, and which element or member of each is being read. The
// reader tells it of brackets, keys and commas; it checks nothing itself.
//
// The zero Tracker is at the top of a document.
type Tracker struct {
	levels []level // outermost first
	keys   []byte  // the current key of each open object, one after another
}

// A level is an open array or object.
type level struct {
	bracket  byte // '[' or '{'
	hasKey   bool // the key of the current member has been read
	index    int  // of the current element or member
	keyStart int  // where the key lies in Tracker.keys
}

// usualDepth is room for most documents, so that their levels take one allocation.
const usualDepth = 8

// Clear goes back to the top of a document. It keeps its memory, if that is little.
func (t *Tracker) Clear() {
	const keptLevels, keptKeys = 64, 1 << 10
	t.levels, t.keys = t.levels[:0], t.keys[:0]
	if cap(t.levels) > keptLevels || cap(t.keys) > keptKeys {
		*t = Tracker{}
	}
}

// Depth returns the number of open arrays and objects.
func (t *Tracker) Depth() int { return len(t.levels) }

// Innermost returns the opening bracket of the innermost open array or object,
// or 0 at the top of the document.
func (t *Tracker) Innermost() byte {
	if len(t.levels) == 0 {
		return 0
	}
	return t.top().bracket
}

// Bracket returns the opening bracket at a depth, where 0 is the outermost.
func (t *Tracker) Bracket(depth int) byte { return t.levels[depth].bracket }

func (t *Tracker) top() *level { return &t.levels[len(t.levels)-1] }

// Open enters the array or object that starts with bracket.
func (t *Tracker) Open(bracket byte) {
	if t.levels == nil {
		t.levels = make([]level, 0, usualDepth)
	}
	t.levels = append(t.levels, level{bracket: bracket, keyStart: len(t.keys)})
}

// Close leaves the innermost array or object.
func (t *Tracker) Close() {
	t.keys = t.keys[:t.top().keyStart]
	t.levels = t.levels[:len(t.levels)-1]
}

// Next moves past a comma, to the next element or member.
func (t *Tracker) Next() {
	top := t.top()
	top.index++
	top.hasKey = false
}

// WantsKey reports whether the next string is the key of a member.
func (t *Tracker) WantsKey() bool {
	return t.Innermost() == '{' && !t.top().hasKey
}

// SetKey notes the unescaped key of the current member. It makes a copy.
func (t *Tracker) SetKey(key []byte) {
	top := t.top()
	t.keys = append(t.keys[:top.keyStart], key...)
	top.hasKey = true
}

// Step returns the last step of the path: the current key or index. It reports
// false at the top of the document, and in a member whose key has yet to come.
func (t *Tracker) Step() (string, bool) {
	if len(t.levels) == 0 {
		return "", false
	}
	return t.step(len(t.levels) - 1)
}

func (t *Tracker) step(depth int) (string, bool) {
	current := t.levels[depth]
	if current.bracket == '[' {
		return strconv.Itoa(current.index), true
	}
	if !current.hasKey {
		return "", false
	}
	keyEnd := len(t.keys)
	if depth+1 < len(t.levels) {
		keyEnd = t.levels[depth+1].keyStart
	}
	return string(t.keys[current.keyStart:keyEnd]), true
}

// Path returns the path to the current element or member. Before the key of a
// member it leads to the object.
func (t *Tracker) Path() Path {
	var path Path
	for depth := range t.levels {
		if step, ok := t.step(depth); ok {
			path = append(path, step)
		}
	}
	return path
}

// Key returns the key of the current member. It is good until the next SetKey.
func (t *Tracker) Key() []byte { return t.keys[t.top().keyStart:] }
