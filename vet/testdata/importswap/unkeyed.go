package importswap

import "encoding/json" // want `left in place, because enc shares`

var _ = sink{json.NewEncoder(nil)}
