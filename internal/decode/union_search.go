package decode

import (
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// A tag that does not come first is searched for, by skipping the members before
// it. Where unions nest, each level would skip the levels within it again. So
// once searching has cost a few times the input, a search notes the tags of all
// the objects that it passes, and later ones look them up.

// A tagSearch is the state of that, for one top-level value.
type tagSearch struct {
	skipped int // bytes, by all searches
	indexes map[string]*tagIndex
}

// A tagIndex holds the tags under one key, of the objects that start before end.
type tagIndex struct {
	end  int
	tags map[int]span // by the offset of the object
}

// A span is where a value lies in Data. The zero span stands for none.
type span struct{ start, end int }

// findTag returns the value of the first member with a key, in the object at i.
// It reports false for malformed text, and voids all cursors.
func (d *Decoder) findTag(key string, i int) (tag span, ok bool) {
	start, depth := d.Offset(i), d.Depth
	index := d.tags.indexes[key]
	if index != nil && start < index.end {
		return index.tags[start], true
	}

	const allowance = 4
	if d.tags.skipped > allowance*(len(d.Data)-d.start) {
		index = &tagIndex{tags: make(map[int]span)}
		if d.tags.indexes == nil {
			d.tags.indexes = make(map[string]*tagIndex)
		}
		d.tags.indexes[key] = index
	} else {
		index = nil
	}
	tag, i = d.searchObject(key, index, i)
	if i == wire.Failed {
		return span{}, false
	}
	d.Depth = depth
	d.tags.skipped += d.Offset(i) - start
	if index != nil {
		index.end = d.Offset(i)
	}
	return tag, true
}

// searchObject reads the object at i as far as its tag. With an index it reads
// all of it, and adds the tags of the objects within.
func (d *Decoder) searchObject(key string, index *tagIndex, i int) (tag span, next int) {
	start := d.Offset(i)
	i, more := d.Open(i, '}')
	for ; more; i, more = d.Next(i, '}') {
		if d.At(i) != '"' {
			return tag, d.Fail(failure.ExpectedKey, i)
		}
		name, end := d.String(i)
		isTag := tag == span{} && string(name) == key
		i = d.Colon(end)
		valueStart := d.Offset(i)
		i = d.searchValue(key, index, i)
		if isTag {
			tag = span{valueStart, d.Offset(i)}
			if index == nil {
				return tag, i
			}
			index.tags[start] = tag
		}
	}
	return tag, i
}

func (d *Decoder) searchValue(key string, index *tagIndex, i int) int {
	switch c := d.At(i); {
	case index != nil && c == '{':
		_, i = d.searchObject(key, index, i)
	case index != nil && c == '[':
		var more bool
		for i, more = d.Open(i, ']'); more; {
			i, more = d.Next(d.searchValue(key, index, i), ']')
		}
	default:
		i = d.Skip(i)
	}
	return i
}

// refuseSecondTag fails if the object at i has a key twice, and else returns a cursor for that object again.
func (d *Decoder) refuseSecondTag(key string, i int) int {
	start, seen := d.Offset(i), false
	i, more := d.Open(i, '}')
	for ; more; i, more = d.Next(i, '}') {
		if d.At(i) != '"' {
			return d.Fail(failure.ExpectedKey, i)
		}
		keyOffset := d.Offset(i)
		name, end := d.String(i)
		isTag := string(name) == key
		if isTag && seen {
			return d.FailAsDuplicate(name, keyOffset)
		}
		seen = seen || isTag
		i = d.Skip(d.Colon(end))
	}
	if i == wire.Failed {
		return i
	}
	return d.Seek(start)
}
