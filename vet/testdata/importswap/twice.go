package importswap

// want +3 `faster drop-in`

import (
	"encoding/json"
	again "encoding/json"
	"io"
)

func twice(r io.Reader) { var _ *again.Decoder = json.NewDecoder(r) }
