package httpjson

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// fiber inflates a body whenever a handler asks for it, under a limit of its own
// or, in v3.1, under none. So each compressed request is first inflated here,
// under ours. The request stays as it came, for handlers that check a signature
// or pass it on.

// maxCodings bounds the layers of a body, each of which costs an inflation.
const maxCodings = 4

var errCorrupt = errors.New("the body is not valid in its content coding")

// A limitedInflater is a *fasthttp.Request, from fasthttp v1.70 on. Earlier ones
// cannot stop at a limit, so with them only gzip is accepted.
type limitedInflater interface {
	SetBodyRaw([]byte)
	BodyGunzipWithLimit(int) ([]byte, error)
	BodyInflateWithLimit(int) ([]byte, error)
	BodyUnbrotliWithLimit(int) ([]byte, error)
	BodyUnzstdWithLimit(int) ([]byte, error)
}

// fasthttpInflater returns the method for a coding that fiber knows, or nil.
func fasthttpInflater(coding string) func(limitedInflater, int) ([]byte, error) {
	switch coding {
	case "gzip":
		return limitedInflater.BodyGunzipWithLimit
	case "deflate":
		return limitedInflater.BodyInflateWithLimit
	case "br", "brotli":
		return limitedInflater.BodyUnbrotliWithLimit
	case "zstd":
		return limitedInflater.BodyUnzstdWithLimit
	}
	return nil
}

func fiberInflates(coding string) bool { return fasthttpInflater(coding) != nil }

// checkCodings returns an error unless r's body is valid and inflates within the limit.
func (cfg *config) checkCodings(r fiberRequest, codings []string) error {
	if cfg.limit < 0 {
		return nil
	}
	if len(codings) > maxCodings {
		return errCoding
	}
	if r.IsBodyStream() { // under StreamRequestBody, where Body would read it with no limit
		err := cfg.readBody(body{reader: r.BodyStream()}, func(raw []byte) error {
			r.SetBody(raw)
			return nil
		})
		if err != nil {
			return err
		}
	}
	content := r.Body()
	if len(content) == 0 {
		return nil
	}
	if isOnlyGzip(codings) { // in pooled memory
		return cfg.inflate(content, func([]byte) error { return nil })
	}

	scratch, ok := reflect.New(reflect.TypeOf(r).Elem()).Interface().(limitedInflater)
	if !ok {
		return errCoding
	}
	limit := cfg.inflatedLimit(len(content))
	for _, coding := range slices.Backward(codings) {
		inflate := fasthttpInflater(coding)
		if inflate == nil {
			return errCoding
		}
		scratch.SetBodyRaw(content)
		var err error
		content, err = inflate(scratch, int(min(limit, math.MaxInt)))
		if err != nil && errors.Is(err, errBodyTooLarge(scratch)) {
			return cfg.inflatedTooFar(limit)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errCorrupt, err)
		}
	}
	return nil
}

// errBodyTooLarge returns fasthttp.ErrBodyTooLarge, which this package cannot
// import, by having fasthttp inflate two bytes under a limit of one.
func errBodyTooLarge(scratch limitedInflater) error {
	const twoBytes = "\x78\x01\x01\x02\x00\xfd\xff{}\x01\x75\x00\xf9" // zlib, stored
	scratch.SetBodyRaw([]byte(twoBytes))
	_, err := scratch.BodyInflateWithLimit(1)
	return err
}
