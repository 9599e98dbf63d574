package marshalwrite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

type responseWriter interface {
	io.Writer
	WriteHeader(int)
}

func respond(w responseWriter, v any) {
	data, err := json.Marshal(v) // want `Marshal allocates a slice only to write it to w; use httpjson.Write`
	if err != nil {
		w.WriteHeader(500)
		return
	}
	w.Write(data)
}

func partOfResponse(w responseWriter, v any) {
	data, _ := json.Marshal(v) // want `json.Append on a slice that you reuse`
	fmt.Fprint(w, "callback(")
	w.Write(data)
}

func buffered(out *bytes.Buffer, values []any) {
	for _, v := range values {
		data, _ := json.Marshal(v) // want `json.Append\(out.AvailableBuffer\(\), v\)`
		out.Write(append(data, '\n'))
	}
}

func printed(w io.Writer, v any) {
	data, _ := json.Marshal(v) // want `json.NewEncoder\(w\).Encode if a newline may follow`
	fmt.Fprintln(w, string(data))
}

func lines(w io.Writer, v any) {
	first, _ := json.Marshal(v) // want `only to write it to w`
	first = append(first, '\n')
	w.Write(first)
	second, _ := json.Marshal(v) // want `only to write it to w`
	fmt.Fprintf(w, "%s\n", second)
	third, _ := json.Marshal(v)
	fmt.Fprintf(w, "%q\n", third)
}

func broadcast(all []io.Writer, v any) {
	data, _ := json.Marshal(v)
	for _, w := range all {
		w.Write(data)
	}
}

func framed(w io.Writer, v any) {
	data, _ := json.Marshal(v)
	fmt.Fprintln(w, len(data))
	w.Write(data)
}

type store interface{ Write([]byte) error }

func kept(s store, v any) error {
	data, _ := json.Marshal(v)
	return s.Write(data)
}
