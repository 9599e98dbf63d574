// Package hooks knows the libraries that one line of set-up puts on brisk.
package hooks

// A Hook is a function of brisk that replaces a library's use of encoding/json.
type Hook struct {
	Package, Function string // as in httpjson.Gin
	Line              string // how it is called
}

var byModule = map[string]Hook{
	"github.com/gin-gonic/gin":    {"httpjson", "Gin", "httpjson.Gin(router, &ginjson.API)"},
	"github.com/labstack/echo/v4": {"httpjson", "EchoV4", "e.JSONSerializer = httpjson.EchoV4[echo.Context](echo.NewHTTPError)"},
	"github.com/labstack/echo/v5": {"httpjson", "EchoV5", "e.JSONSerializer = httpjson.EchoV5[*echo.Context]()"},
	"github.com/gofiber/fiber/v3": {"httpjson", "Fiber", "app := httpjson.Fiber[fiber.Ctx](fiber.New, config, fiber.NewError)"},
	"github.com/jackc/pgx/v5":     {"pgjson", "Register", "poolConfig.AfterConnect = pgjson.Register"},
}

// For returns the hook for the module with the given path, if it has one.
func For(module string) (Hook, bool) {
	hook, ok := byModule[module]
	return hook, ok
}
