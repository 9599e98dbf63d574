package nonpointer

import "encoding/json"

type order struct{ ID int }

func pair() ([]byte, any) { return nil, nil }

func standard[T any](data []byte, dec *json.Decoder, boxed any, generic T) {
	var o order
	var m map[string]int
	json.Unmarshal(data, o)        // want `Unmarshal always fails on o, which is not a pointer; pass &o`
	json.Unmarshal(data, m)        // want `pass &m`
	dec.Decode(order{})            // want `Decode always fails on order{}, which is not a pointer; pass a pointer`
	(*json.Decoder).Decode(dec, o) // want `pass &o`

	json.Unmarshal(data, &o)
	json.Unmarshal(data, boxed)
	json.Unmarshal(data, generic)
	json.Unmarshal(pair())
	json.Marshal(o)
}
