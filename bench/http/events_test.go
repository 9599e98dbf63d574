package http

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/httpjson"
	goccy "github.com/goccy/go-json"
	"github.com/tmaxmax/go-sse"
)

// A chunk is an event of a streamed chat completion.
type chunk struct {
	ID      string   `json:"id"`
	Object  string   `json:"object"`
	Created int64    `json:"created"`
	Model   string   `json:"model"`
	Choices []choice `json:"choices"`
}

type choice struct {
	Index int `json:"index"`
	Delta struct {
		Content string `json:"content"`
	} `json:"delta"`
	FinishReason *string `json:"finish_reason"`
}

// A quote is a short event with a name and an ID.
type quote struct {
	Symbol string  `json:"symbol"`
	Price  float64 `json:"price"`
	Volume int     `json:"volume"`
}

func prose(random *rand.Rand, words int) string {
	vocabulary := strings.Fields(`the a of to and in that it is was for on are as with stream value request "quoted" naïve handler, memory. line\n`)
	var text strings.Builder
	for range words {
		text.WriteString(" " + strings.ReplaceAll(vocabulary[random.IntN(len(vocabulary))], `\n`, "\n"))
	}
	return text.String()
}

func chunks(count, words int) (events []httpjson.Event[chunk]) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		c := chunk{"chatcmpl-9x7Qk2LmZp4TbV1nR8sW3yEa", "chat.completion.chunk", 1_760_000_000, "large-2026-05-13", make([]choice, 1)}
		c.Choices[0].Delta.Content = prose(random, words)
		events = append(events, httpjson.Event[chunk]{Data: c})
	}
	return events
}

func quotes(count int) (events []httpjson.Event[quote]) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		q := quote{fmt.Sprintf("S%03d", random.IntN(1000)), float64(random.IntN(100_000)) / 100, random.IntN(10_000)}
		events = append(events, httpjson.Event[quote]{Name: "quote", ID: fmt.Sprint(i), Data: q})
	}
	return events
}

func streamOf[T any](events []httpjson.Event[T]) (stream []byte) {
	for _, event := range events {
		if event.Name != "" {
			stream = fmt.Appendf(stream, "event: %s\nid: %s\n", event.Name, event.ID)
		}
		data, _ := stdjson.Marshal(event.Data)
		stream = fmt.Appendf(stream, "data: %s\n\n", data)
	}
	return stream
}

func BenchmarkReadEvents(b *testing.B) {
	readEvents(b, "quotes", quotes(1000))
	readEvents(b, "tokens", chunks(1000, 1))
	readEvents(b, "pages", chunks(100, 1000))
}

func readEvents[T any](b *testing.B, name string, events []httpjson.Event[T]) {
	stream := streamOf(events)
	for _, reader := range []struct {
		name string
		read func(io.Reader) (last httpjson.Event[T], err error)
	}{{"go-sse", readWithGoSSE[T]}, {"scanner", readWithScanner[T]}, {"brisk", readWithBrisk[T]}} {
		b.Run("data="+name+"/lib="+reader.name, func(b *testing.B) {
			b.SetBytes(int64(len(stream)))
			b.ReportAllocs()
			var last httpjson.Event[T]
			var err error
			for b.Loop() {
				last, err = reader.read(struct{ io.Reader }{bytes.NewReader(stream)})
			}
			if err != nil || !reflect.DeepEqual(last, events[len(events)-1]) {
				b.Fatal(last, err)
			}
		})
	}
}

func readWithBrisk[T any](r io.Reader) (last httpjson.Event[T], err error) {
	for last, err = range httpjson.Events[T](r) {
		if err != nil {
			break
		}
	}
	return last, err
}

func readWithGoSSE[T any](r io.Reader) (last httpjson.Event[T], _ error) {
	for event, err := range sse.Read(r, nil) {
		var data T
		if err == nil {
			err = goccy.Unmarshal([]byte(event.Data), &data)
		}
		if err != nil {
			return last, err
		}
		last = httpjson.Event[T]{Name: event.Type, ID: event.LastEventID, Data: data}
	}
	return last, nil
}

// readWithScanner takes the usual short cuts: LF alone, and one line of data.
func readWithScanner[T any](r io.Reader) (last httpjson.Event[T], _ error) {
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		if text, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok {
			var data T
			if err := goccy.Unmarshal(text, &data); err != nil {
				return last, err
			}
			last.Data = data
		} else if name, ok := bytes.CutPrefix(lines.Bytes(), []byte("event: ")); ok {
			last.Name = string(name)
		} else if id, ok := bytes.CutPrefix(lines.Bytes(), []byte("id: ")); ok {
			last.ID = string(id)
		}
	}
	return last, lines.Err()
}

// A flusher is a recorder whose Flush, like its Write, costs no system call.
type flusher struct{ recorder }

func (*flusher) Flush() {}

func BenchmarkWriteEvents(b *testing.B) {
	writeEvents(b, "quotes", quotes(1000))
	writeEvents(b, "tokens", chunks(1000, 1))
	writeEvents(b, "pages", chunks(100, 1000))
}

func writeEvents[T any](b *testing.B, name string, events []httpjson.Event[T]) {
	size := len(streamOf(events))
	for _, writer := range []struct {
		name  string
		write func(http.ResponseWriter, *http.Request, []httpjson.Event[T]) error
	}{{"go-sse", writeWithGoSSE[T]}, {"fprintf", writeWithFprintf[T]}, {"brisk", writeWithBrisk[T]}} {
		b.Run("data="+name+"/lib="+writer.name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			r := httptest.NewRequest(http.MethodGet, "/", nil)
			w := &flusher{recorder{header: http.Header{}}}
			for b.Loop() {
				w.Reset()
				if err := writer.write(w, r, events); err != nil || w.Len() < size {
					b.Fatal(w.Len(), err)
				}
			}
		})
	}
}

func writeWithBrisk[T any](w http.ResponseWriter, r *http.Request, events []httpjson.Event[T]) error {
	return httpjson.WriteEvents(w, r, func(yield func(httpjson.Event[T], error) bool) {
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	})
}

func writeWithGoSSE[T any](w http.ResponseWriter, r *http.Request, events []httpjson.Event[T]) error {
	session, err := sse.Upgrade(w, r)
	if err != nil {
		return err
	}
	for i := range events {
		data, err := goccy.Marshal(&events[i].Data)
		if err != nil {
			return err
		}
		var message sse.Message
		if events[i].Name != "" {
			message.Type, message.ID = sse.Type(events[i].Name), sse.ID(events[i].ID)
		}
		message.AppendData(string(data))
		if err := session.Send(&message); err != nil {
			return err
		}
		if err := session.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func writeWithFprintf[T any](w http.ResponseWriter, _ *http.Request, events []httpjson.Event[T]) error {
	w.Header().Set("Content-Type", "text/event-stream")
	for i := range events {
		data, err := goccy.Marshal(&events[i].Data)
		if err != nil {
			return err
		}
		if events[i].Name != "" {
			_, err = fmt.Fprintf(w, "event: %s\nid: %s\ndata: %s\n\n", events[i].Name, events[i].ID, data)
		} else {
			_, err = fmt.Fprintf(w, "data: %s\n\n", data)
		}
		if err != nil {
			return err
		}
		w.(http.Flusher).Flush()
	}
	return nil
}
