package json

import (
	"github.com/briskgo/brisk/internal/decode"
	"github.com/briskgo/brisk/internal/text/jsonptr"
)

// Get returns a copy of the value at a JSON Pointer (RFC 6901), such as
// "/users/0/name", without decoding the rest. The pointer "" is the whole value.
//
// Get checks all of data up to the end of the value and, after a number or a word,
// one byte more. A byte-order mark changes nothing.
// Keys match exactly, and of two that are the same the first counts. If there
// is no such value, the error is an [ErrNotFound].
func Get(data []byte, pointer string) (RawMessage, error) { return standard.Get(data, pointer) }

// GetAs is like [Get], but decodes the value as [Unmarshal] does.
func GetAs[T any](data []byte, pointer string) (T, error) {
	return For[T](&standard).Get(data, pointer)
}

// Get is the package's [Get] with c's options. With [DisallowDuplicateKeys] or
// [DisallowInvalidUTF8] it checks all of data. With [ZeroCopy] it returns a part of data.
func (c *Codec) Get(data []byte, pointer string) (RawMessage, error) {
	data = withoutByteOrderMark(data)
	start, end, err := c.find(data, pointer)
	if err != nil {
		return nil, err
	}
	value := data[start:end:end]
	if c.decoder.ZeroCopy {
		return value, nil
	}
	own := make([]byte, len(value))
	copy(own, value)
	return own, nil
}

// Get is [GetAs] with the Codec's options.
func (t Typed[T]) Get(data []byte, pointer string) (v T, err error) {
	c := t.codec()
	data = withoutByteOrderMark(data)
	start, end, err := c.find(data, pointer)
	if err != nil {
		return v, err
	}
	var value T
	call := decode.Call{Target: &value}
	if err := c.Unmarshal(data[start:end], &call); err != nil {
		return v, explainPart(err, call.Failure, data[:end], pointer, start)
	}
	return value, nil
}

// find returns where the value at a pointer lies.
func (c *Codec) find(data []byte, pointer string) (start, end int, err error) {
	if err := jsonptr.Check(pointer); err != nil {
		return 0, 0, err
	}
	if err := c.checkOptions(data); err != nil {
		return 0, 0, err
	}
	start, end, ok := jsonptr.Find(data, pointer, c.decoder.DepthLimit())
	switch {
	case !ok:
		err = c.check(data)
	case end == 0:
		err = jsonptr.NotFound(pointer)
	}
	return start, end, err
}

// check returns the first thing that is wrong with data, whatever it is decoded into.
func (c *Codec) check(data []byte) error { return c.Unmarshal(data, new(anything)) }

type anything struct{}

func (anything) UnmarshalJSON([]byte) error { return nil }
