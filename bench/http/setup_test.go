package http

import (
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	"github.com/gin-gonic/gin"
	ginjson "github.com/gin-gonic/gin/codec/json"
	"github.com/gofiber/fiber/v3"
	echo4 "github.com/labstack/echo/v4"
	middleware4 "github.com/labstack/echo/v4/middleware"
	echo5 "github.com/labstack/echo/v5"
	middleware5 "github.com/labstack/echo/v5/middleware"
)

// Each framework serves the same routes. /echo binds a note and renders it,
// /capped does so behind the framework's own limit of ownLimit bytes, and /nan
// renders a value that has no encoding.
var frameworks = map[string]func(*testing.T, ...httpjson.Option) (url string){
	"gin": startGin, "echo4": startEcho4, "echo5": startEcho5, "fiber": startFiber,
}

const ownLimit = 1000

type note struct {
	Text  string `json:"text"`
	Extra any    `json:"extra,omitempty"`
}

func start(t *testing.T, h http.Handler) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

func startGin(t *testing.T, opts ...httpjson.Option) string {
	gin.SetMode(gin.TestMode)
	original := ginjson.API
	t.Cleanup(func() { ginjson.API = original })
	router := gin.New()
	router.Use(gin.RecoveryWithWriter(io.Discard))
	httpjson.Gin(router, &ginjson.API, opts...)

	echo := func(c *gin.Context) {
		var n note
		if c.BindJSON(&n) == nil {
			c.JSON(http.StatusOK, n)
		}
	}
	router.POST("/echo", echo)
	router.POST("/capped", func(c *gin.Context) { c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, ownLimit) }, echo)
	router.POST("/kept", func(c *gin.Context) {
		var n note
		_ = c.ShouldBindBodyWithJSON(&n)
		if err := c.ShouldBindBodyWithJSON(&n); err != nil {
			httpjson.WriteError(c.Writer, err)
		}
	})
	router.POST("/upload", func(c *gin.Context) {
		n, err := io.Copy(io.Discard, c.Request.Body)
		c.String(http.StatusOK, "%d %v", n, err)
	})
	router.POST("/nan", func(c *gin.Context) { c.JSON(http.StatusOK, math.NaN()) })
	router.POST("/pure-nan", func(c *gin.Context) { c.PureJSON(http.StatusOK, math.NaN()) })
	router.POST("/pure", func(c *gin.Context) { c.PureJSON(http.StatusOK, "<") })
	router.POST("/indented", func(c *gin.Context) { c.IndentedJSON(http.StatusOK, []int{1}) })
	router.POST("/denied", func(c *gin.Context) { c.Status(http.StatusForbidden); _ = c.Error(io.EOF); c.Abort() })
	router.POST("/stream", func(c *gin.Context) { failLate(c.Writer, c.Request) })
	// As gin's compressing middleware does, this wraps the writer and has no Unwrap.
	hide := func(c *gin.Context) { c.Writer = struct{ gin.ResponseWriter }{c.Writer} }
	router.POST("/hidden-stream", hide, func(c *gin.Context) { failLate(c.Writer, c.Request) })
	return start(t, router)
}

func startEcho4(t *testing.T, opts ...httpjson.Option) string {
	e := echo4.New()
	e.Logger.SetOutput(io.Discard)
	e.Use(middleware4.Recover())
	e.JSONSerializer = httpjson.EchoV4[echo4.Context](echo4.NewHTTPError, opts...)

	echo := func(c echo4.Context) error {
		var n note
		if err := c.Bind(&n); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, n)
	}
	e.POST("/echo", echo)
	e.POST("/capped", echo, middleware4.BodyLimit("1000B"))
	e.POST("/nan", func(c echo4.Context) error { return c.JSON(http.StatusOK, math.NaN()) })
	e.POST("/indented", func(c echo4.Context) error { return c.JSONPretty(http.StatusOK, []int{1}, "    ") })
	e.POST("/stream", echo4.WrapHandler(http.HandlerFunc(failLate)))
	e.POST("/inflated", echo, middleware4.Decompress())
	e.POST("/upstream", func(echo4.Context) error { return errUpstream })
	e.POST("/unflushable", func(c echo4.Context) error {
		return streamMany(echo4.NewResponse(struct{ http.ResponseWriter }{c.Response()}, e), c.Request())
	})
	return start(t, e)
}

func startEcho5(t *testing.T, opts ...httpjson.Option) string {
	e := echo5.New()
	e.Use(middleware5.Recover())
	e.JSONSerializer = httpjson.EchoV5[*echo5.Context](opts...)

	echo := func(c *echo5.Context) error {
		var n note
		if err := c.Bind(&n); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, n)
	}
	e.POST("/echo", echo)
	e.POST("/capped", echo, middleware5.BodyLimit(ownLimit))
	e.POST("/nan", func(c *echo5.Context) error { return c.JSON(http.StatusOK, math.NaN()) })
	e.POST("/indented", func(c *echo5.Context) error { return c.JSONPretty(http.StatusOK, []int{1}, "    ") })
	e.POST("/stream", echo5.WrapHandler(http.HandlerFunc(failLate)))
	e.POST("/inflated", echo, middleware5.Decompress())
	e.POST("/upstream", func(*echo5.Context) error { return errUpstream })
	e.POST("/unflushable", func(c *echo5.Context) error {
		return streamMany(echo5.NewResponse(struct{ http.ResponseWriter }{c.Response()}, e.Logger), c.Request())
	})
	return start(t, e)
}

func startFiber(t *testing.T, opts ...httpjson.Option) string {
	return startFiberWith(t, fiber.Config{}, opts...)
}

func startFiberWith(t *testing.T, config fiber.Config, opts ...httpjson.Option) string {
	app := httpjson.Fiber[fiber.Ctx](fiber.New, config, fiber.NewError, opts...)

	app.Post("/echo", func(c fiber.Ctx) error {
		var n note
		if err := c.Bind().Body(&n); err != nil {
			return err
		}
		return c.JSON(n)
	})
	app.Post("/size", func(c fiber.Ctx) error { return c.JSON(len(c.Body())) })
	app.Post("/raw", func(c fiber.Ctx) error { return c.Send(c.BodyRaw()) })
	app.Post("/nan", func(c fiber.Ctx) error {
		c.Set("Cache-Control", "max-age=600")
		c.Set("ETag", `"1"`)
		c.Set("X-Request-Id", "7")
		return c.JSON(math.NaN())
	})

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true}) }()
	t.Cleanup(func() { _ = app.Shutdown() })
	return "http://" + listener.Addr().String()
}

// failLate streams several batches, then fails.
func failLate(w http.ResponseWriter, r *http.Request) {
	_ = httpjson.WriteNDJSON(w, r, func(yield func(int, error) bool) {
		for i := range 100_000 {
			if !yield(i, nil) {
				return
			}
		}
		yield(0, errors.New("the source has failed"))
	}, httpjson.OnError(func(*http.Request, error) {}))
}

func streamMany(w http.ResponseWriter, r *http.Request) error {
	return httpjson.WriteArray(w, r, httpjson.Items(slices.Values(make([]int, 100_000))))
}

var errUpstream = &httpjson.ResponseError{Status: 401, Problem: httpjson.NewProblem(401, "our key has expired")}
