package decode

import "unsafe"

// A fieldSet has a bit for each field that an object has had. It is the first
// word of as many as the struct needs.
type fieldSet uint64

func (s *fieldSet) word(f *field) *fieldSet {
	return (*fieldSet)(unsafe.Add(unsafe.Pointer(s), f.wordOffset))
}

// add adds f, and reports whether it was there already and must not come twice.
func (s *fieldSet) add(f *field) (repeated bool) {
	word := s.word(f)
	before := *word
	*word = before | f.bit
	return before&f.uniqueBit != 0
}

func (s *fieldSet) has(f *field) bool { return *s.word(f)&f.bit != 0 }

// trackedObject decodes a struct for which it matters which fields appear:
// because some are required, or must not come twice.
func (d *Decoder) trackedObject(t *table, p unsafe.Pointer, i int) int {
	var onStack [4]fieldSet
	seen := &onStack[0]
	if words := len(t.fields)/64 + 1; words > len(onStack) {
		seen = &make([]fieldSet, words)[0]
	}

	start := d.Offset(i)
	outer := d.OpenKeys()
	i = d.members(t, p, seen, i)
	d.CloseKeys(outer)
	for _, f := range t.required {
		if !seen.has(f) {
			d.recordMissing(f.name, start, i)
		}
	}
	return i
}

// nullObject decodes null into a struct. That has none of the required fields.
func (d *Decoder) nullObject(pl *plan, t *table, p unsafe.Pointer, i int) int {
	start := d.Offset(i)
	i = d.null(pl, p, i)
	for _, f := range t.required {
		d.recordMissing(f.name, start, i)
	}
	return i
}
