package httpjson

import (
	"net/http"

	"github.com/briskgo/brisk/json"
)

// DefaultLimit is the most bytes accepted in a body, unless [Limit] says otherwise.
const DefaultLimit = 16 << 20

// An Option adjusts one call, handler or adapter. Options that do not apply to it
// are ignored, so one list can serve a whole program.
type Option struct {
	apply func(config) config // by value, which keeps a config off the heap
}

type config struct {
	codec   *json.Codec
	limit   int64
	status  int
	onError func(*http.Request, error)
}

// Codec decodes and encodes with c, not with encoding/json's defaults.
func Codec(c *json.Codec) Option {
	return Option{func(cfg config) config { cfg.codec = c; return cfg }}
}

// Limit sets the most bytes accepted in a body, both as sent and as inflated. A
// negative n removes the limit.
func Limit(n int64) Option {
	return Option{func(cfg config) config { cfg.limit = n; return cfg }}
}

// Status sets the status with which a [Handler] or a stream succeeds; the default
// is 200.
func Status(code int) Option {
	return Option{func(cfg config) config { cfg.status = code; return cfg }}
}

// OnError calls hook with each error behind a 5xx reply or a broken transfer
// from a [Handler] or a stream. By default they go to [log/slog.Default].
// The cancellation of a request whose client has left is not reported.
func OnError(hook func(r *http.Request, err error)) Option {
	return Option{func(cfg config) config { cfg.onError = hook; return cfg }}
}

var defaultCodec json.Codec

func configure(opts []Option) config {
	cfg := config{limit: DefaultLimit, status: http.StatusOK}
	for _, opt := range opts {
		if opt.apply != nil {
			cfg = opt.apply(cfg)
		}
	}
	if cfg.codec == nil {
		cfg.codec = &defaultCodec
	}
	return cfg
}
