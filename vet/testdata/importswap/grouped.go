package importswap

import (
	"encoding/json" // want `encoding/json has a faster drop-in replacement`
	"io"
)

type stream struct{ dec *json.Decoder }

func newStream(r io.Reader) *stream { return &stream{dec: json.NewDecoder(r)} }

func (s *stream) next() (raw json.RawMessage, err error) { return raw, s.dec.Decode(&raw) }
