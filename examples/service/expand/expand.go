// Package expand is the sample service's work, apart from HTTP and JSON.
package expand

import (
	"context"
	"slices"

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
	room := len(req.Payload) * len("-9223372036854775808,")
	scratch := buf.Get(room)
	defer scratch.Release()
	return Reply{req.TransactionID, string(spell(scratch.AvailableBuffer()[:room], req.Payload))}, nil
}

// spell fills the end of text, and returns that part. Working backwards puts each
// digit in its place at once, where strconv has to copy every number.
func spell(text []byte, numbers []int) []byte {
	i := len(text)
	prepend := func(c byte) { i--; text[i] = c }
	for _, n := range slices.Backward(numbers) {
		prepend(',')
		rest := uint(max(n, -n))
		for ; rest >= 10; rest /= 10 {
			prepend('0' + byte(rest%10))
		}
		prepend('0' + byte(rest))
		if n < 0 {
			prepend('-')
		}
	}
	return text[i:]
}
