package httpjson

import (
	"errors"
	"io"
	"net/http"
	"reflect"

	"github.com/briskgo/brisk/json"
)

// Gin makes gin bind and render JSON with brisk. Call it before adding routes,
// with ginjson as github.com/gin-gonic/gin/codec/json:
//
//	httpjson.Gin(router, &ginjson.API)
//
// gin has one codec for the whole process, so the last call's options hold for
// every router. A binding error is a [*Problem], in which [errors.Is] and
// [errors.As] find the error that gin alone returns; == does not. BindJSON answers
// 413 to a body over the [Limit]. A value that cannot be rendered gives a 500, where
// gin alone would send 200 and no body.
//
// The type parameters stand for gin's types, and are inferred.
func Gin[API ginAPI[Enc, Dec], Enc, Dec any, Context ginContext, Middleware ~func(Context), Routes any](
	router interface{ Use(...Middleware) Routes }, api *API, opts ...Option,
) {
	cfg := configure(opts)
	*api = any(&ginCodec[Enc, Dec]{cfg, switchedCodecs(cfg.codec)}).(API)
	router.Use(func(c Context) {
		c.Next()
		if c.IsAborted() {
			answerFailedRender(c)
		}
	})
}

type ginAPI[Enc, Dec any] interface {
	NewEncoder(io.Writer) Enc
	NewDecoder(io.Reader) Dec
}

type ginContext interface {
	Next()
	IsAborted() bool
}

// answerFailedRender reads the Writer and Errors fields of a *gin.Context.
func answerFailedRender(c ginContext) {
	fields := reflect.ValueOf(c).Elem()
	w := fields.FieldByName("Writer").Interface().(interface {
		http.ResponseWriter
		Written() bool
	})
	for _, entry := range fields.FieldByName("Errors").Seq2() {
		if err, ok := errors.AsType[*encodeError](entry.Interface().(error)); ok && !w.Written() {
			WriteError(w, err)
		}
	}
}

type ginCodec[Enc, Dec any] struct {
	config
	switched *[4]*json.Codec
}

func (g *ginCodec[Enc, Dec]) Marshal(v any) ([]byte, error) {
	data, err := g.marshal(v, "", "")
	return data, markEncodeError(err)
}

func (g *ginCodec[Enc, Dec]) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	data, err := g.marshal(v, prefix, indent)
	return data, markEncodeError(err)
}

func (g *ginCodec[Enc, Dec]) Unmarshal(data []byte, v any) error {
	return g.unmarshal(data, targetFor(v))
}

func (g *ginCodec[Enc, Dec]) NewEncoder(w io.Writer) Enc {
	return any(ginEncoder{g.codec.NewEncoder(w), &g.config, w}).(Enc)
}

func (g *ginCodec[Enc, Dec]) NewDecoder(r io.Reader) Dec {
	return any(&ginDecoder{reader: r, config: g.config, codecs: g.switched}).(Dec)
}

// A ginEncoder has the Encoder's SetEscapeHTML, with which gin asks for what is the
// default under v2's rules.
type ginEncoder struct {
	*json.Encoder
	config *config
	w      io.Writer
}

func (e ginEncoder) Encode(v any) error {
	if e.config.v2 != nil {
		return markEncodeError(e.config.encode(e.w, v, ""))
	}
	return markEncodeError(e.Encoder.Encode(v))
}

// gin's two decoding switches, as bits of an index into ginCodec.switched.
const (
	ginUseNumber = 1 << iota
	ginDisallowUnknown
)

func switchedCodecs(c *json.Codec) *[4]*json.Codec {
	return &[4]*json.Codec{
		0:                                 c,
		ginUseNumber:                      c.With(json.UseNumber()),
		ginDisallowUnknown:                c.With(json.DisallowUnknownFields()),
		ginUseNumber | ginDisallowUnknown: c.With(json.UseNumber(), json.DisallowUnknownFields()),
	}
}

// A ginDecoder takes its reader for one whole body, as gin's binding means it.
type ginDecoder struct {
	reader   io.Reader
	config   config
	codecs   *[4]*json.Codec
	switches int
}

func (d *ginDecoder) UseNumber()             { d.switches |= ginUseNumber }
func (d *ginDecoder) DisallowUnknownFields() { d.switches |= ginDisallowUnknown }

func (d *ginDecoder) Decode(v any) error {
	d.config.codec = d.codecs[d.switches]
	if d.config.v2 != nil && d.switches&ginDisallowUnknown != 0 { // v2 has nothing like UseNumber
		d.config.v2 = d.config.v2.rejectingUnknown()
	}
	if problem := d.config.decodeBody(body{reader: d.reader, lenient: true}, targetFor(v)); problem != nil {
		return problem
	}
	return nil
}
