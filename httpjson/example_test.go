package httpjson_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/briskgo/brisk/httpjson"
)

type Order struct {
	Item  string `json:"item"`
	Count int    `json:"count"`
}

type Receipt struct {
	Shop  string `json:"shop"`
	Cents int    `json:"cents"`
}

// show prints the reply to a POST.
func show(h http.Handler, path, body string) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	fmt.Println(w.Code, w.Body)
}

func ExampleHandler() {
	buy := func(ctx context.Context, order Order) (Receipt, error) {
		if order.Count > 10 {
			return Receipt{}, httpjson.NewProblem(http.StatusConflict, "only 10 are left")
		}
		shop := httpjson.Request(ctx).PathValue("shop")
		return Receipt{Shop: shop, Cents: 250 * order.Count}, nil
	}
	mux := http.NewServeMux()
	mux.Handle("POST /{shop}/orders", httpjson.Handler(buy, httpjson.Status(http.StatusCreated)))

	show(mux, "/north/orders", `{"item": "tea", "count": 2}`)
	show(mux, "/north/orders", `{"item": "tea", "count": 20}`)
	// Output:
	// 201 {"shop":"north","cents":500}
	// 409 {"detail":"only 10 are left","status":409,"title":"Conflict"}
}

func ExampleRead() {
	handler := func(w http.ResponseWriter, r *http.Request) {
		var order Order
		if httpjson.Read(w, r, &order, httpjson.Limit(1<<20)) != nil {
			return // the client has its answer
		}
		if err := httpjson.Write(w, http.StatusOK, Receipt{Cents: 250 * order.Count}); err != nil {
			log.Print(err)
		}
	}

	show(http.HandlerFunc(handler), "/", `{"count": 1}`)
	show(http.HandlerFunc(handler), "/", ``)
	// Output:
	// 200 {"shop":"","cents":250}
	// 400 {"detail":"the body is empty","status":400,"title":"Bad Request"}
}

func ExampleWriteNDJSON() {
	orders := []Order{{"tea", 2}, {"rice", 1}}
	handler := func(w http.ResponseWriter, r *http.Request) {
		_ = httpjson.WriteNDJSON(w, r, httpjson.Items(slices.Values(orders)))
	}

	show(http.HandlerFunc(handler), "/", "")
	// Output:
	// 200 {"item":"tea","count":2}
	// {"item":"rice","count":1}
}

func ExampleReadResponse() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		httpjson.WriteError(w, httpjson.NewProblem(http.StatusNotFound, "no such receipt"))
	}))
	defer server.Close()

	resp, err := http.Get(server.URL)
	if err != nil {
		log.Fatal(err)
	}
	var receipt Receipt
	err = httpjson.ReadResponse(resp, &receipt)
	if refused, ok := errors.AsType[*httpjson.ResponseError](err); ok && refused.Problem != nil {
		fmt.Println(refused.Status, refused.Problem.Detail)
	}
	// Output: 404 no such receipt
}

func ExampleMapError() {
	errSoldOut := errors.New("sold out")
	options := []httpjson.Option{
		httpjson.Validate(func(v any) error {
			if v.(*Order).Count < 1 {
				return errors.New("order at least one")
			}
			return nil
		}),
		httpjson.MapError(func(err error) error {
			if errors.Is(err, errSoldOut) {
				return httpjson.NewProblem(http.StatusConflict, "none are left")
			}
			return err
		}),
	}
	buy := func(context.Context, Order) (Receipt, error) { return Receipt{}, errSoldOut }

	show(httpjson.Handler(buy, options...), "/", `{"count": 1}`)
	// Output: 409 {"detail":"none are left","status":409,"title":"Conflict"}
}

func ExampleSetStatus() {
	buy := func(ctx context.Context, order Order) (Receipt, error) {
		httpjson.SetStatus(ctx, http.StatusCreated)
		httpjson.ReplyHeader(ctx).Set("Location", "/receipts/7")
		httpjson.SetCookie(ctx, &http.Cookie{Name: "last_receipt", Value: "7"})
		return Receipt{Cents: 250 * order.Count}, nil
	}

	show(httpjson.Handler(buy), "/", `{"count": 1}`)
	// Output: 201 {"shop":"","cents":250}
}

func ExampleWriteEvents() {
	handler := func(w http.ResponseWriter, r *http.Request) {
		_ = httpjson.WriteEvents(w, r, func(yield func(httpjson.Event[Order], error) bool) {
			yield(httpjson.Event[Order]{Name: "placed", ID: "1", Data: Order{"tea", 2}}, nil)
		})
	}
	server := httptest.NewServer(http.HandlerFunc(handler))
	defer server.Close()

	resp, err := http.Get(server.URL)
	if err != nil {
		log.Fatal(err)
	}
	defer resp.Body.Close()
	for event, err := range httpjson.Events[Order](resp.Body) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Name, event.ID, event.Data.Item)
	}
	// Output: placed 1 tea
}

func ExampleRelayEvents() {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	resp := &http.Response{Body: io.NopCloser(strings.NewReader("data: {\"text\": \"Hi\"}\r\n\r\ndata: [DONE]\r\n\r\n"))}
	defer resp.Body.Close()

	_ = httpjson.RelayEvents(w, r, resp.Body, httpjson.EndMarker(), httpjson.ErrorEvent("error"))
	fmt.Print(w.Body)
	// Output:
	// data: {"text":"Hi"}
	//
	// data: [DONE]
}

func ExampleEvents() {
	stream := "data: {\"item\": \"tea\"}\n\nevent: ping\ndata: not JSON\n\ndata: [DONE]\n\n"
	for event, err := range httpjson.Events[Order](strings.NewReader(stream)) {
		if bad, ok := errors.AsType[*httpjson.EventError](err); ok {
			fmt.Printf("skipped %s: %s\n", bad.Name, bad.Data)
			continue
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.Data.Item)
	}
	// Output:
	// tea
	// skipped ping: not JSON
}
