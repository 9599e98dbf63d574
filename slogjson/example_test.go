package slogjson_test

import (
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/slogjson"
)

// withoutTime keeps the examples' output the same from run to run.
func withoutTime(groups []string, a slog.Attr) slog.Attr {
	if len(groups) == 0 && a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}

func Example() {
	type order struct {
		ID    int      `json:"id"`
		Items []string `json:"items"`
	}
	opts := &slog.HandlerOptions{ReplaceAttr: withoutTime}

	logger := slog.New(slogjson.NewHandler(os.Stdout, opts))
	logger.With("service", "shop").Info("order placed", "order", order{7, []string{"tea"}})
	// Output:
	// {"level":"INFO","msg":"order placed","service":"shop","order":{"id":7,"items":["tea"]}}
}

func Example_batching() {
	opts := &slog.HandlerOptions{ReplaceAttr: withoutTime}

	out := buf.NewBatchWriter(os.Stdout)
	defer out.Close()
	logger := slog.New(slogjson.NewHandler(out, opts))
	logger.Info("starting")     // waits for up to 10 ms
	logger.Error("no database") // both lines are out when this returns
	// Output:
	// {"level":"INFO","msg":"starting"}
	// {"level":"ERROR","msg":"no database"}
}

func ExampleHandler_OnError() {
	collector, out := io.Pipe()
	collector.Close()

	handler := slogjson.NewHandler(out, nil).OnError(func(err error) {
		fmt.Println("cannot log:", err)
	})
	slog.New(handler).Info("hello")
	// Output:
	// cannot log: io: read/write on closed pipe
}
