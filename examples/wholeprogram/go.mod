module example.com/wholeprogram

go 1.26.0

require (
	github.com/go-chi/render v1.0.3
	github.com/golang-jwt/jwt/v5 v5.4.0
)

require github.com/ajg/form v1.5.1 // indirect
