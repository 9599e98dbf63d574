package importswap

import . "encoding/json" // want `left in place, because a dot import`

var _ = Valid(nil)
