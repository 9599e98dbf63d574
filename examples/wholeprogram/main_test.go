package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

var key = []byte("a key for tests")

// sender returns a function that posts an order with so many items.
func sender(tb testing.TB, items int) func() *httptest.ResponseRecorder {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{Subject: "c-1042"}).SignedString(key)
	if err != nil {
		tb.Fatal(err)
	}
	lines := make([]string, items)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"sku":"KT-%04d","name":"Enamel kettle, %d dl","quantity":2,"price_cents":%d,"weight_kg":0.%d,"tags":["kitchen","gift"]}`,
			i, 10+i, 1500+i, 625+i)
	}
	body := `{"placed_at":"2027-01-04T09:30:00Z","items":[` + strings.Join(lines, ",") + `]}`
	handler, header := priceOrders(key), http.Header{"Authorization": {"Bearer " + token}}
	return func() *httptest.ResponseRecorder {
		r, err := http.NewRequest(http.MethodPost, "/orders", strings.NewReader(body))
		if err != nil {
			tb.Fatal(err)
		}
		r.Header = header
		w := httptest.NewRecorder()
		handler(w, r)
		if w.Code != http.StatusOK {
			tb.Fatal(w.Code, w.Body)
		}
		return w
	}
}

func TestAnOrderIsPriced(t *testing.T) {
	const want = `{"customer":"c-1042","placed_at":"2027-01-04T09:30:00Z","items":[{"sku":"KT-0000","name":"Enamel kettle, 10 dl",` +
		`"quantity":2,"price_cents":1500,"weight_kg":0.625,"tags":["kitchen","gift"]}],"total_cents":3000}` + "\n"
	if got := sender(t, 1)().Body.String(); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func BenchmarkOrder(b *testing.B) {
	for _, items := range []int{3, 50} {
		b.Run(fmt.Sprint("items=", items), func(b *testing.B) {
			send := sender(b, items)
			for b.Loop() {
				send()
			}
		})
	}
}
