package importswap

import "encoding/json" // want `left in place, because Configure shares a json.Encoder or json.Decoder with other files`

func Configure(dec *json.Decoder) { dec.UseNumber() }
