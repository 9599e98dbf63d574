package httpjson

import (
	"cmp"
	"net/http"
	"time"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/json"
)

// DefaultLimit is the most bytes accepted in a body or an event, unless [Limit]
// says otherwise.
const DefaultLimit = buf.DefaultLimit

const (
	defaultMaxInflation = 100 // ordinary JSON shrinks 5 to 30 times
	defaultKeepAlive    = 15 * time.Second

	// defaultStallTimeout allows for a slow reader behind large socket buffers,
	// which wake a writer only when much of them is free.
	defaultStallTimeout = 5 * time.Minute
)

// An Option adjusts one call, handler or adapter. Options that do not apply to it
// are ignored, so one list can serve a whole program.
type Option struct {
	apply func(config) config // by value, which keeps a config off the heap
}

type config struct {
	codec        *json.Codec
	v2           v2Rules // nil unless they hold
	arena        bool
	limit        int64
	maxInflation int64
	validate     func(any) error
	status       int
	mapError     func(error) error
	onError      func(*http.Request, error)
	stallTimeout time.Duration
	keepAlive    time.Duration
	errorEvent   string
	endMarker    bool
}

func defaultCodec() *json.Codec { return bridge.Standard.(*json.Codec) }

func configure(opts []Option) (cfg config) {
	cfg.reset(opts)
	return cfg
}

// reset sets cfg to the defaults, and then applies opts.
func (cfg *config) reset(opts []Option) {
	*cfg = config{
		codec:        defaultCodec(),
		limit:        DefaultLimit,
		maxInflation: defaultMaxInflation,
		status:       http.StatusOK,
		stallTimeout: defaultStallTimeout,
		keepAlive:    defaultKeepAlive,
	}
	for _, opt := range opts {
		if opt.apply != nil {
			*cfg = opt.apply(*cfg)
		}
	}
}

// Codec decodes and encodes with c, not with encoding/json's defaults.
func Codec(c *json.Codec) Option {
	return Option{func(cfg config) config {
		cfg.codec = cmp.Or(c, defaultCodec())
		cfg.v2 = nil
		return cfg
	}}
}

// Arena gives a [Handler] a [json.Arena] for each request. The input, and every
// string, slice, map and pointer in it, is then good only until the reply is sent.
// A part that is kept after that shows other requests' data, so the function must
// copy what it stores or gives to a goroutine. It may return parts of its input.
//
// "brisk vet" and the race detector find parts that are kept.
func Arena() Option {
	return Option{func(cfg config) config {
		cfg.arena = true
		return cfg
	}}
}

// Limit sets the most bytes accepted in a body, both as sent and as inflated, or
// in one of the [Events]. Zero means [DefaultLimit], and a negative n no limit.
func Limit(n int64) Option {
	return Option{func(cfg config) config {
		cfg.limit = cmp.Or(n, DefaultLimit)
		return cfg
	}}
}

// MaxInflation sets how many times its own size a compressed request may inflate
// to, once it is past 256 KiB. Without that, a few kilobytes would buy a client as
// much of the server's memory as a body at the [Limit]. Zero means the default of
// 100, and a negative ratio leaves only the Limit.
func MaxInflation(ratio int) Option {
	return Option{func(cfg config) config {
		cfg.maxInflation = int64(cmp.Or(ratio, defaultMaxInflation))
		return cfg
	}}
}

// Validate has each request checked once it is decoded. check gets a pointer to
// the value, so the Struct method of go-playground/validator fits as it is. Of
// a list or a map, that one checks each struct.
//
// An error gives a 422 problem, unless it is a timeout or has a [*Problem] in its
// chain. The client reads the error's text. Several errors, from that validator or
// from [errors.Join], are listed in the document's "errors" member.
func Validate(check func(any) error) Option {
	return Option{func(cfg config) config {
		cfg.validate = check
		return cfg
	}}
}

// Status sets the status with which a [Handler] or a stream succeeds; the default
// is 200. [SetStatus] changes it for one reply.
func Status(code int) Option {
	return Option{func(cfg config) config {
		cfg.status = cmp.Or(code, http.StatusOK)
		return cfg
	}}
}

// MapError turns a service's own errors into problems. mapper is given each error
// from a [Handler]'s function or a stream's iterator that has no [*Problem] in its
// chain. It returns one that has, or else nil or its argument for the usual 500.
func MapError(mapper func(error) error) Option {
	return Option{func(cfg config) config {
		cfg.mapError = mapper
		return cfg
	}}
}

// OnError calls hook with each error behind a 5xx reply or a broken transfer
// from a [Handler] or a stream. By default they go to [log/slog.Default].
// The cancellation of a request whose client has left is not reported.
func OnError(hook func(r *http.Request, err error)) Option {
	return Option{func(cfg config) config {
		cfg.onError = hook
		return cfg
	}}
}

// StallTimeout sets how long a reply or a stream waits for a client that has stopped
// reading. Zero means the default of five minutes, and a negative d for ever.
func StallTimeout(d time.Duration) Option {
	return Option{func(cfg config) config {
		cfg.stallTimeout = cmp.Or(d, defaultStallTimeout)
		return cfg
	}}
}

// KeepAlive sets the longest silence in the output of [WriteEvents], which sends a
// comment to end it. Zero means the default of 15 seconds, and a negative d sends
// no comments.
func KeepAlive(d time.Duration) Option {
	return Option{func(cfg config) config {
		cfg.keepAlive = cmp.Or(d, defaultKeepAlive)
		return cfg
	}}
}

// ErrorEvent says that an event with this name, such as "error", reports a
// failure. [WriteEvents] then sends a late failure as such an event, with a problem
// document for its data, and [Events] yields one as an [*EventError].
func ErrorEvent(name string) Option {
	return Option{func(cfg config) config {
		cfg.errorEvent = name
		return cfg
	}}
}

// EndMarker says that a complete stream of events ends with "data: [DONE]", as
// those of many language-model APIs do. [WriteEvents] then sends that, and [Events]
// reports a stream that ends without it.
func EndMarker() Option {
	return Option{func(cfg config) config {
		cfg.endMarker = true
		return cfg
	}}
}
