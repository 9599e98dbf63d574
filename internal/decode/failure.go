package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/limit"
)

type call uint8

const (
	decodeCall call = iota
	tokenCall
	moreCall
)

// failure words ErrMalformed. It leads a Decoder of encoding/json to the same
// place by the shortest way, and has it make the same call on the same input.
func (s *Stream) failure(err error, c call) error {
	d := s.d
	switch {
	case err != ErrMalformed: //nolint:errorlint // never wrapped
		return err
	case d.Err == io.EOF && s.expect == topValue && len(bytes.Trim(s.unread(), " \t\r\n")) == 0: //nolint:errorlint // as in More
		return io.EOF
	}

	var way []byte
	for n, c := range s.open {
		if way = append(way, c); c == '{' && n < len(s.open)-1 {
			way = append(way, `"":`...)
		}
	}
	way = append(way, [...]string{
		arrayComma: `[]`, arrayValue: `[],`, objectComma: `"":[]`, objectKey: `"":[],`, objectColon: `""`, objectValue: `"":`,
	}[s.expect]...)
	dec := json.NewDecoder(io.MultiReader(bytes.NewReader(way), d.From(s.pos)))
	for goal := int64(len(bytes.TrimRight(way, ",:"))); dec.InputOffset() < goal; {
		if _, err := dec.Token(); err != nil {
			return err
		}
	}

	if c == moreCall {
		dec.More() // keeps its error for the next call
	}
	if c == tokenCall {
		_, err = dec.Token()
		s.hitEnd = s.hitEnd || compat.V2 && err == io.EOF && len(s.open) > 0
	} else {
		err = dec.Decode(new(json.RawMessage))
	}
	if d.MaxBytes != 0 && (err == nil || errors.Is(err, limit.ErrTooLarge)) {
		return tooLarge(d.MaxBytes)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && !errors.Is(d.Err, err) {
		syntax.Offset += s.dropped + int64(s.pos-len(way))
	}
	return err
}
