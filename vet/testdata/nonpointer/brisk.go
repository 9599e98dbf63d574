package nonpointer

import (
	"net/http"

	"github.com/briskgo/brisk/json"
)

func brisk(r *http.Request, data []byte) {
	var o order
	json.Unmarshal(data, o)           // want `Unmarshal always fails on o`
	json.New().Unmarshal(data, o)     // want `Unmarshal always fails on o`
	json.NewDecoder(r.Body).Decode(o) // want `Decode always fails on o`
	json.Unmarshal(data, nil)         // want `Unmarshal always fails on nil`

	json.Unmarshal(data, &o)
}
