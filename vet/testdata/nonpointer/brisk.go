package nonpointer

import (
	"net/http"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
)

func brisk(w http.ResponseWriter, r *http.Request, resp *http.Response, data []byte) {
	var o order
	json.Unmarshal(data, o)           // want `Unmarshal always fails on o`
	json.New().Unmarshal(data, o)     // want `Unmarshal always fails on o`
	json.NewDecoder(r.Body).Decode(o) // want `Decode always fails on o`
	httpjson.Read(w, r, o)            // want `Read always fails on o`
	httpjson.ReadResponse(resp, o)    // want `ReadResponse always fails on o`
	httpjson.Decode(r, o)             // want `Decode always fails on o`
	json.Node{}.Decode(o)             // want `Decode always fails on o`
	json.Unmarshal(data, nil)         // want `Unmarshal always fails on nil`

	json.Unmarshal(data, &o)
	httpjson.Read(w, r, &o)
	httpjson.ReadResponse(resp, nil) // checks the status alone
	httpjson.Write(w, http.StatusOK, o)
}
