package importswap

import "encoding/json" // want `left in place, because Configure shares`

func configured() { Configure(json.NewDecoder(nil)) }
