package buf_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"

	"github.com/briskgo/brisk/buf"
)

func ExampleReadAll() {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader("hello"))

	body, err := buf.ReadAll(r.Body, r.ContentLength, 1<<20)
	if err != nil {
		log.Fatal(err)
	}
	defer body.Release()
	fmt.Printf("%s\n", body.Bytes())
	// Output: hello
}

func ExampleReadFile() {
	_, err := buf.ReadFile("doc.go", 10)
	fmt.Println(errors.Is(err, buf.ErrTooLarge))
	// Output: true
}

func ExampleAppendAll() {
	line, err := buf.AppendAll([]byte("body: "), strings.NewReader("hello"), 0, buf.NoLimit)
	fmt.Printf("%s, %v\n", line, err)
	// Output: body: hello, <nil>
}

func ExampleGet() {
	b := buf.Get(64)
	defer b.Release()
	_, _ = b.WriteString("id=")
	_, _ = b.Write(strconv.AppendInt(b.AvailableBuffer(), 42, 10))
	fmt.Println(b.String())
	// Output: id=42
}

func ExampleBatchWriter() {
	out := buf.NewBatchWriter(os.Stdout)
	for i := range 3 {
		fmt.Fprintln(out, "line", i)
	}
	if err := out.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// line 0
	// line 1
	// line 2
}
