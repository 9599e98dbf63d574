package jsonptr

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// A finder follows a pointer. It reads the first members of each array or
// object through a small window, which is quick to load, and has an Outline
// leap over the rest.
type finder struct {
	wire.Scanner
	outline    vector.Outline
	canOutline bool // false once the Outline has declined
}

var finders = sync.Pool{New: func() any { return new(finder) }}

const (
	// smallWindow leaves room in four blocks for the zero byte after it.
	smallWindow = 4*vector.Block - 1
	// minChunk is the least that an Outline is given at once.
	minChunk = 8 * vector.Block
	// A leap takes at least as long as a Scanner does for about minLeap bytes.
	minLeap = 4 * vector.Block
	// An array or object with a closer this near its start is probably short.
	shortValue = 2 * vector.Block
)

// Find returns where the value at a valid pointer starts and ends in data. It
// checks the input up to there, and lets it nest so deep. If there is no such
// value, end is 0, and ok tells whether what it read was well formed.
func Find(data []byte, pointer string, depth int) (start, end int, ok bool) {
	f := finders.Get().(*finder)
	f.Data, f.Depth = data, depth
	f.canOutline = vector.CanOutline()
	f.CheckUTF8 = !isASCII(pointer) // a key is matched as it would be decoded
	start, end, ok = f.find(pointer)
	f.Release()
	finders.Put(f)
	return start, end, ok
}

func (f *finder) find(pointer string) (start, end int, ok bool) {
	i := f.SkipSpace(f.Peek(0, smallWindow))
	for rest := pointer; rest != ""; {
		var step string
		var found bool
		step, rest = Cut(rest)
		i, found = f.enter(i, step)
		if !found {
			return 0, 0, i != wire.Failed
		}
	}
	start = f.Offset(i)
	end = f.end(i)
	allOfData := pointer == "" && end == len(f.Data) // the only number that may end there
	if end == 0 || !allOfData && Truncates(f.Data, end) {
		return 0, 0, false
	}
	return start, end, true
}

// Truncates reports whether a value that ends at an offset in data is only the start of a
// number or word, as 2024 is in 2024-01-02, or is a number that the end of data may have cut.
func Truncates(data []byte, end int) bool {
	last := data[end-1]
	if end == len(data) {
		return last >= '0' && last <= '9'
	}
	if last == '"' || last == ']' || last == '}' {
		return false
	}
	return strings.IndexByte(",]} \t\r\n", data[end]) < 0
}

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

func isOpener(c byte) bool { return c == '[' || c == '{' }

// closerOf returns ] for [ and } for {, which are two further on in ASCII.
func closerOf(opener byte) byte { return opener + 2 }

// A goal is the member that a search is for.
type goal struct {
	closer byte
	keyed  bool
	key    Name
	index  int // unless keyed: how many members further on it is; negative for none
}

// enter returns the cursor of a member or element of the value at i. If there
// is none it reads the whole value, and reports false.
func (f *finder) enter(i int, step string) (next int, found bool) {
	opener := f.At(i)
	if !isOpener(opener) {
		return f.Skip(i), false
	}
	g := goal{closer: closerOf(opener), keyed: opener == '{', key: Name{Text: step}}
	if !g.keyed {
		g.index = Index(step)
	}
	i, more := f.Open(i, g.closer)
	for more {
		member := f.Offset(i)
		found = g.index == 0
		if g.keyed {
			i, found = f.key(i, step)
		}
		if found || i == wire.Failed {
			return i, i != wire.Failed
		}

		var skipped bool
		i, skipped = f.skipUnlessLong(i)
		if skipped {
			i, more = f.Next(i, g.closer)
			g.index--
			continue
		}
		i = f.Peek(f.leap(member, &g), smallWindow)
		if f.canOutline && f.At(i) == g.closer {
			return i + 1, false
		}
	}
	return i, false
}

// key reads a key and its colon, and reports whether it is step.
func (f *finder) key(i int, step string) (next int, found bool) {
	if f.At(i) != '"' {
		return wire.Failed, false
	}
	key, i := f.String(i)
	found = string(key) == step
	return f.Colon(i), found
}

// end checks the value at i and returns the offset after it, or 0.
func (f *finder) end(i int) int {
	opener, start := f.At(i), f.Offset(i)
	skipped := false
	if isOpener(opener) {
		i, skipped = f.skipUnlessLong(i)
		if !skipped {
			closer := f.leap(start+1, &goal{closer: closerOf(opener), index: -1})
			if f.canOutline {
				return closer + 1
			}
			i = f.Seek(start)
		}
	}
	if !skipped {
		i = f.Skip(i)
	}
	if i == wire.Failed {
		return 0
	}
	return f.Offset(i)
}

// skipUnlessLong is Skip, but gives up where a leap is possible and promises to
// be quicker: for a value that does not end soon, and well within the window.
func (f *finder) skipUnlessLong(i int) (next int, skipped bool) {
	if !f.canOutline || f.Depth <= vector.OutlineDepth || f.Left(i) < minLeap {
		return f.Skip(i), true
	}
	c := f.At(i)
	if isOpener(c) && bytes.IndexByte(f.Text(i, i+shortValue), closerOf(c)) < 0 {
		return i, false
	}
	i = f.SkipInWindow(i, vector.Block/2)
	return i, i != wire.Failed
}

// leap passes over members from the one at an offset on, and returns the offset
// of its goal or else of the closer. If it declines, it clears f.canOutline and
// returns first.
func (f *finder) leap(first int, g *goal) int {
	data, index := f.Data, g.index
	f.outline.Reset(g.closer == '}')
	for from := first; from < len(data); {
		// Reading on by half of the way so far bounds what is read in vain.
		size := minChunk + (from-first)/2&^(vector.Block-1)
		size = min(size, vector.MaxOutline, len(data)-from)
		starts, ok := f.outline.Scan(data[from : from+size])
		if !ok {
			break
		}
		for _, start := range starts {
			at := from + int(start)
			if data[at] == g.closer || !g.keyed && index == 0 || g.keyed && g.key.Matches(data[at:]) {
				g.index = 0
				return at
			}
			index--
		}
		from += size
	}
	f.canOutline = false
	return first
}
