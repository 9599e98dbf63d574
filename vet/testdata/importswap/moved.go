package importswap

// want +3 `faster drop-in`

import (
	"encoding/json"
	"os"
)

var _ = json.NewEncoder(os.Stdout).Encode(newStream(os.Stdin))
