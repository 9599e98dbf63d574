package importswap

import "encoding/json" // want `left in place, because enc shares`

type sink struct{ enc *json.Encoder }
