// Package expand is the sample service's work, apart from HTTP and JSON.
package expand

import (
	"context"
	"strconv"

	"github.com/briskgo/brisk/buf"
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
	scratch := buf.Get(len(req.Payload) * len("-9223372036854775808,"))
	defer scratch.Release()
	text := scratch.AvailableBuffer()
	for _, n := range req.Payload {
		text = append(strconv.AppendInt(text, int64(n), 10), ',')
	}
	return Reply{TransactionID: req.TransactionID, Exp: string(text)}, nil
}
