package importswap

import "encoding/json" // want `left in place, because this file tests for the type json.Encoder`

func isEncoder(v any) bool {
	_, ok := v.(*json.Encoder)
	return ok
}
