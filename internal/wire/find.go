package wire

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/briskgo/brisk/internal/vector"
)

// A finder follows a pointer. It reads the first members of each array or
// object through a small window, which is quick to load, and has an Outline
// leap over the rest.
type finder struct {
	Scanner
	outline  vector.Outline
	whole    bool // all the input will be read
	outlines bool // false once the Outline has declined
}

var finders sync.Pool

const (
	// smallWindow leaves room in four blocks for the zero byte after it.
	smallWindow = 4*vector.Block - 1
	// minOutline is the least that an Outline is given at once.
	minOutline = 8 * vector.Block
	// A leap takes at least as long as a Scanner does for about minLeap bytes.
	minLeap = 4 * vector.Block
	// An array or object with a closer this near its start is probably short.
	shortValue = 2 * vector.Block
)

// Find returns where the value at a valid pointer starts and ends in data. It
// checks the input up to there, and lets it nest so deep. If there is no such
// value, end is 0, and ok tells whether what it read was well formed.
func Find(data []byte, pointer string, depth int) (start, end int, ok bool) {
	f, ok := finders.Get().(*finder)
	if !ok {
		f = new(finder)
		f.Reset(nil)
	}
	f.Data, f.Depth, f.outlines = data, depth, vector.CanOutline()
	f.whole = pointer == ""
	f.CheckUTF8 = !isASCII(pointer) // a key is matched as it would be decoded
	i, found := f.SkipSpace(f.peek(0)), true
	for found && pointer != "" {
		var step string
		step, pointer = CutStep(pointer)
		i, found = f.enter(i, step)
	}
	if ok = i != Failed; found {
		start = f.Offset(i)
		if end = f.end(i); end != 0 && Truncates(data, end) && (end < len(data) || !f.whole) {
			end = 0
		}
		ok = end != 0
	}
	f.Release()
	finders.Put(f)
	return start, end, ok
}

// Truncates reports whether a value that ends at an offset in data is only the start of a
// number or word, as 2024 is in 2024-01-02, or is a number that the end of data may have cut.
func Truncates(data []byte, end int) bool {
	last := data[end-1]
	if end == len(data) {
		return last-'0' <= 9
	}
	return last != '"' && last|0x20 != '}' && strings.IndexByte(",]} \t\r\n", data[end]) < 0
}

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// peek loads a small window at an offset. It slides on to one of the usual size.
func (f *finder) peek(offset int) int {
	data := f.Data
	f.Data = data[:offset+min(len(data)-offset, smallWindow)]
	i := f.load(offset)
	f.Data = data
	return i
}

// opens reports whether c is [ or {, whose closers are two further on in ASCII.
func opens(c byte) bool { return c|0x20 == '{' }

// A goal is the member that a leap is for.
type goal struct {
	closer byte
	keyed  bool
	key    string
	index  int // unless keyed: how many members further on it is; negative for none
}

// enter returns the cursor of a member or element of the value at i. If there
// is none it reads the whole value, and reports false.
func (f *finder) enter(i int, step string) (next int, found bool) {
	if !opens(f.At(i)) {
		return f.Skip(i), false
	}
	g := goal{closer: f.At(i) + 2, keyed: f.At(i) == '{', key: step}
	if !g.keyed {
		g.index = Index(step)
	}
	i, more := f.Open(i, g.closer)
	for more {
		member := f.Offset(i)
		if found = g.index == 0; g.keyed {
			i, found = f.key(i, step)
		}
		if found || i == Failed {
			return i, i != Failed
		}
		if !f.mayLeap(i) {
			i = f.Skip(i)
		} else if i = f.skipShort(i); i == Failed {
			if i = f.peek(f.leap(member, &g)); f.outlines && f.At(i) == g.closer {
				return i + 1, false
			}
			continue
		}
		i, more = f.Next(i, g.closer)
		g.index--
	}
	return i, false
}

// end checks the value at i and returns the offset after it, or 0.
func (f *finder) end(i int) int {
	if c := f.At(i); opens(c) && f.mayLeap(i) {
		start := f.Offset(i)
		if i = f.skipShort(i); i != Failed {
			return f.Offset(i)
		}
		if at := f.leap(start+1, &goal{closer: c + 2, index: -1}); f.outlines {
			return at + 1
		}
		i = f.Seek(start)
	}
	if i = f.Skip(i); i == Failed {
		return 0
	}
	return f.Offset(i)
}

func (f *finder) mayLeap(i int) bool {
	return f.outlines && f.Depth > vector.OutlineDepth && f.Left(i) >= minLeap
}

// skipShort is Skip for a value that ends soon, and well within the window. It fails for others.
func (f *finder) skipShort(i int) int {
	if c := f.At(i); opens(c) && bytes.IndexByte(f.window.text[i:i+shortValue], c+2) < 0 {
		return Failed
	}
	data := f.Data
	f.Data = data[:f.Offset(f.n)]
	i = f.Skip(i)
	if f.Data = data; i > f.n-vector.Block/2 {
		return Failed
	}
	return i
}

// key reads a key and its colon, and reports whether it is step.
func (f *finder) key(i int, step string) (next int, found bool) {
	if f.At(i) != '"' {
		return Failed, false
	}
	key, i := f.String(i)
	found = string(key) == step
	return f.Colon(i), found
}

// leap passes over members from the one at an offset on, and returns the offset
// of its goal or else of the closer. If it declines, it clears f.outlines and
// returns first.
func (f *finder) leap(first int, g *goal) int {
	data, index := f.Data, g.index
	f.outline.Reset(g.closer == '}')
	for from := first; from < len(data); {
		// Reading on by half of the way so far bounds what is read in vain.
		size := min(vector.MaxOutline, len(data)-from)
		if !f.whole {
			size = min(size, minOutline+(from-first)/2&^(vector.Block-1))
		}
		starts, ok := f.outline.Scan(data, from, from+size)
		if !ok {
			break
		}
		for _, start := range starts {
			if at := from + int(start); data[at] == g.closer || !g.keyed && index == 0 || g.keyed && f.hasKey(at, g.key) {
				g.index = 0
				return at
			}
			index--
		}
		from += size
	}
	f.outlines = false
	return first
}

// hasKey reports whether the member at an offset has the key step. Only a key
// that starts like step and then has an escape or a wide character is decoded.
func (f *finder) hasKey(at int, step string) bool {
	for n, c := range f.Data[at+1:] {
		switch {
		case c == '"':
			return n == len(step)
		case n == len(step):
			return false
		case c == '\\' || c >= utf8.RuneSelf && step[n] >= utf8.RuneSelf:
			_, found := f.key(f.peek(at), step)
			return found
		case c != step[n]:
			return false
		}
	}
	return false
}
