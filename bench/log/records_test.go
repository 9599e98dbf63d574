package log

import (
	"errors"
	"log/slog"
	"strings"
	"time"
)

type order struct {
	ID       int64     `json:"id"`
	Customer string    `json:"customer"`
	Email    string    `json:"email,omitempty"`
	Total    float64   `json:"total"`
	Paid     bool      `json:"paid"`
	Tags     []string  `json:"tags"`
	Placed   time.Time `json:"placed"`
}

var placed = time.Date(2026, 3, 14, 9, 26, 53, 589793238, time.UTC)

// A workload is one kind of record.
type workload struct {
	name    string
	message string
	attrs   []slog.Attr
	with    []slog.Attr // given to the handler beforehand
	options *slog.HandlerOptions
}

// headline holds the records whose geometric mean is the package's figure.
var headline = []workload{
	{name: "scalars", message: "request served", attrs: []slog.Attr{
		slog.String("method", "GET"),
		slog.String("path", "/api/v1/orders/48213"),
		slog.Int("status", 200),
		slog.Int64("bytes", 18734),
		slog.Duration("elapsed", 1837*time.Microsecond),
		slog.Float64("load", 0.734),
		slog.Bool("cached", true),
		slog.String("request_id", "7f3c9a1e-52b4-4d0e-9c61-0a8e5d27b3f4"),
	}},
	{name: "groups", message: "request served", attrs: []slog.Attr{
		slog.Group("request", "method", "POST", "path", "/api/v1/orders",
			slog.Group("client", "ip", "203.0.113.57", "port", 52144)),
		slog.Group("response", "status", 201, "bytes", 412, "elapsed", 5210*time.Microsecond),
	}},
	{name: "struct", message: "order placed", attrs: []slog.Attr{
		slog.Any("order", order{48213, "Customer 1093", "c1093@example.com", 129.95, true, []string{"gift", "express"}, placed}),
	}},
	{name: "map", message: "flags evaluated", attrs: []slog.Attr{
		slog.Any("flags", map[string]any{"region": "eu-west-1", "beta": true, "cohort": 17, "weight": 0.25, "plan": "business", "seats": 40}),
	}},
}

// others holds records of other shapes.
var others = []workload{
	{name: "bare", message: "listening"},
	{name: "error", message: "query failed", attrs: []slog.Attr{
		slog.Any("error", errors.New(`relation "orders" does not exist`)), slog.Int("attempt", 3), slog.Time("deadline", placed),
	}},
	{name: "with", message: "cache miss", with: headline[0].attrs, attrs: []slog.Attr{slog.String("key", "order:48213")}},
	{name: "text", message: "Заказ принят, 注文を受け付けました", attrs: []slog.Attr{
		slog.String("stack", strings.Repeat("main.(*server).handle(0xc000124000)\n\t/src/app/server.go:118 +0x1d4\n", 20)),
	}},
	{name: "source", message: "request served", attrs: headline[0].attrs, options: &slog.HandlerOptions{AddSource: true}},
	{name: "replace", message: "request served", attrs: headline[0].attrs, options: &slog.HandlerOptions{ReplaceAttr: renameMessage}},
}

func renameMessage(groups []string, a slog.Attr) slog.Attr {
	if len(groups) == 0 && a.Key == slog.MessageKey {
		a.Key = "message"
	}
	return a
}
