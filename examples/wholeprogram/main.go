// Wholeprogram is an order service that never imports encoding/json. Its JSON is all
// inside its dependencies: render reads requests and writes replies, and jwt reads the
// caller's token. So only "brisk build" can give it the engine:
//
//	brisk bench --compare
//	TOKEN_KEY=secret brisk run .
package main

import (
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-chi/render"
	"github.com/golang-jwt/jwt/v5"
)

// An Order is both the request and, with its prices filled in, the reply.
type Order struct {
	Customer string    `json:"customer"`
	Placed   time.Time `json:"placed_at"`
	Items    []Item    `json:"items"`
	Total    int       `json:"total_cents"`
}

// An Item is a line of an order.
type Item struct {
	SKU      string   `json:"sku"`
	Name     string   `json:"name"`
	Quantity int      `json:"quantity"`
	Price    int      `json:"price_cents"`
	Weight   float64  `json:"weight_kg"`
	Tags     []string `json:"tags,omitempty"`
}

const maxBody = 1 << 20

// priceOrders answers callers whose token is signed with key.
func priceOrders(key []byte) http.HandlerFunc {
	parser := jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}))
	return func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.RegisteredClaims
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		_, err := parser.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return key, nil })
		if err != nil {
			http.Error(w, "the token is not valid", http.StatusUnauthorized)
			return
		}
		var order Order
		if err := render.DecodeJSON(http.MaxBytesReader(w, r.Body, maxBody), &order); err != nil {
			http.Error(w, "the body is not an order", http.StatusBadRequest)
			return
		}
		order.Customer, order.Total = claims.Subject, 0
		for _, item := range order.Items {
			order.Total += item.Quantity * item.Price
		}
		render.JSON(w, r, order)
	}
}

func main() {
	key := os.Getenv("TOKEN_KEY")
	if key == "" {
		log.Fatal("set TOKEN_KEY to the key that signs the callers' tokens")
	}
	http.Handle("POST /orders", priceOrders([]byte(key)))
	server := http.Server{Addr: "localhost:8080", ReadTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
