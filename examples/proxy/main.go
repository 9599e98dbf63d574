// Proxy stands in front of a language-model API. It sets the model in each request,
// and relays the events of the reply as they come.
//
//	go run ./examples/proxy -upstream http://127.0.0.1:11434/v1/chat/completions -model small
//	curl -N --json '{"stream": true, "messages": [{"role": "user", "content": "Hello"}]}' http://127.0.0.1:8080/
package main

import (
	"flag"
	"fmt"
	"net/http"
	"os"

	"github.com/briskgo/brisk/examples/internal/server"
	"github.com/briskgo/brisk/examples/proxy/relay"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "`address` to listen on")
	upstream := flag.String("upstream", "", "`URL` to pass requests to")
	model := flag.String("model", "", "`name` to put in each request")
	flag.Parse()
	if *upstream == "" || *model == "" {
		fmt.Fprintln(os.Stderr, "proxy: -upstream and -model are required")
		os.Exit(2)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /", &relay.Proxy{Upstream: *upstream, Model: *model, Client: http.DefaultClient})
	if err := server.Run(*addr, mux); err != nil {
		fmt.Fprintln(os.Stderr, "proxy:", err)
		os.Exit(1)
	}
}
