package decode

import (
	"encoding/json"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
)

// Scalar reads a string, number or keyword for a stream's Token. It returns the offset
// after it, or 0 if it could not get that far. The token shares memory with no other.
func (d *Decoder) Scalar(i int) (token any, end int, err error) {
	d.prepare(i, 0)
	token, i = d.scalar(i)
	end = d.endOffset(i, false)
	if end == 0 {
		end, err = d.malformed(0, false)
		return nil, end, err
	}
	if d.first.Kind == failure.Mismatch { // a number that is out of range
		return nil, end, &json.UnmarshalTypeError{Value: d.first.Name, Type: d.first.Type, Offset: int64(end)}
	}
	return token, end, nil
}

func (d *Decoder) scalar(i int) (token any, next int) {
	switch c := d.At(i); c {
	case '"':
		text, next := d.String(i)
		return BoxString(text), next
	case 'n':
		return nil, d.Keyword(i)
	case 't', 'f':
		return c == 't', d.Keyword(i)
	}
	f, next := d.TryFloat(i)
	if next != 0 && !d.UseNumber && !d.UseInt64 {
		return f, next
	}
	v := new(any)
	next = d.anyNumber(v, i)
	d.block = block{}
	return *v, next
}

// BoxString returns a string with a copy of text, which comes from the Scanner.
// A short one shares an allocation with its own bytes.
func BoxString(text []byte) any {
	switch n := len(text); {
	case n == 0 || n > 32:
		return string(text)
	case n <= 8:
		return boxWithin[[8]byte](text)
	case n <= 16:
		return boxWithin[[16]byte](text)
	}
	return boxWithin[[32]byte](text)
}

func boxWithin[A [8]byte | [16]byte | [32]byte](text []byte) any {
	box := new(struct {
		s     string
		bytes A
	})
	box.bytes = *(*A)(mem.Start(text))
	box.s = unsafe.String((*byte)(unsafe.Pointer(&box.bytes)), len(text))
	return mem.Join(mem.TypeOf(""), unsafe.Pointer(box))
}
