package readall

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"

	brisk "github.com/briskgo/brisk/json"
)

func request(r *http.Request, v any) error {
	body, err := io.ReadAll(r.Body) // want `io.ReadAll grows a new slice only to decode it; use httpjson.Read`
	if err != nil || len(body) == 0 {
		return err
	}
	return json.Unmarshal(body, v)
}

func limitedRequest(w http.ResponseWriter, r *http.Request, v any) error {
	limited := http.MaxBytesReader(w, r.Body, 1<<20)
	body, _ := io.ReadAll(limited) // want `use httpjson.Read`
	return json.Unmarshal(body, v)
}

func response(resp *http.Response, v any) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // want `use httpjson.ReadResponse, or buf.ReadAll\(resp.Body, resp.ContentLength, limit\)`
	return json.Unmarshal(body, v)
}

func file(f *os.File, v any) error {
	var data, _ = io.ReadAll(f) // want `use buf.ReadFile`
	return json.Unmarshal(data, v)
}

func throughDecoder(f *os.File, v any) error {
	data, _ := io.ReadAll(bufio.NewReader(f)) // want `use buf.ReadFile`
	return json.NewDecoder(bytes.NewReader(data)).Decode(v)
}

func quotedInError(resp *http.Response, v any) error {
	body, _ := io.ReadAll(resp.Body)
	if err := json.Unmarshal(body, v); err != nil {
		return fmt.Errorf("%s: %w", body, err)
	}
	return nil
}

func decodedLater(f *os.File) func(any) error {
	data, _ := io.ReadAll(f)
	return func(v any) error { return json.Unmarshal(data, v) }
}

func returnedToo(f *os.File, v any) (data []byte, err error) {
	data, _ = io.ReadAll(f)
	err = json.Unmarshal(data, v)
	return
}

func perhapsZeroCopy(f *os.File, codec *brisk.Codec, v any) error {
	data, _ := io.ReadAll(f)
	return codec.Unmarshal(data, v)
}

func withBrisk(f *os.File, v any) error {
	data, _ := io.ReadAll(f) // want `use buf.ReadFile`
	return brisk.Unmarshal(data, v)
}

func unknownReader(r io.Reader, v any) error {
	data, _ := io.ReadAll(r)
	return json.Unmarshal(data, v)
}
