// Package expand is the sample service's work, apart from HTTP and JSON.
package expand

import (
	"context"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/json"
)

// A Request holds numbers to be written out.
type Request struct {
	TransactionID string `json:"transaction_id"`
	Payload       []int  `json:"payload"`
}

// A Reply holds a request's numbers as text, each followed by a comma.
type Reply struct {
	TransactionID string `json:"transaction_id"`
	Exp           string `json:"exp"`
}

// Numbers answers req.
func Numbers(_ context.Context, req Request) (Reply, error) {
	reply := Reply{TransactionID: req.TransactionID}
	if len(req.Payload) == 0 {
		return reply, nil
	}
	// The text is the payload's JSON but for its two ends, and the encoder prints
	// a list faster than a loop of strconv calls.
	scratch := buf.Get(8 * len(req.Payload)) // a guess; Append grows it if need be
	defer scratch.Release()
	list, err := json.Append(scratch.AvailableBuffer(), req.Payload)
	if err != nil {
		return Reply{}, err
	}
	list[len(list)-1] = ','
	reply.Exp = string(list[1:])
	return reply, nil
}
