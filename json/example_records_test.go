package json_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/briskgo/brisk/json"
)

type Event struct {
	ID int `json:"id"`
}

func ExampleLines() {
	r := strings.NewReader(`{"id":1}
{"id":"two"}
{"id":3}`)
	for event, err := range json.Lines[Event](r) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(event.ID)
	}
	// Output:
	// 1
	// line 2, column 7, at "/id": expected an integer, found a string
	// 3
}

func ExampleExplanation_Record() {
	r := strings.NewReader("{\"id\":1}\n{\"id\":\"two\"}\n")
	for _, err := range json.Lines[Event](r) {
		if rejected, ok := errors.AsType[*json.Explanation](err); ok {
			fmt.Printf("%s\n", rejected.Record())
		}
	}
	// Output: {"id":"two"}
}

func ExampleElements() {
	r := strings.NewReader(`{"page":1,"data":{"events":[{"id":1},{"id":2}]}}`)
	for event, err := range json.Elements[Event](r, "/data/events") {
		if err != nil {
			panic(err)
		}
		fmt.Println(event.ID)
	}
	// Output:
	// 1
	// 2
}

func ExampleFor() {
	r := strings.NewReader(`{"id":1,"name":"x"}`)
	events := json.For[Event](json.New(json.DisallowUnknownFields(), json.MaxBytes(1<<20)))
	for event, err := range events.Lines(r) {
		fmt.Println(event, err)
	}
	// Output: {0} line 1, column 9, at "/name": unknown field "name"
}

func ExampleWriteLines() {
	events := []Event{{1}, {2}}
	if err := json.WriteLines(os.Stdout, slices.Values(events)); err != nil {
		panic(err)
	}
	// Output:
	// {"id":1}
	// {"id":2}
}

func ExampleWriteElements() {
	events := []Event{{1}, {2}}
	if err := json.WriteElements(os.Stdout, slices.Values(events)); err != nil {
		panic(err)
	}
	// Output: [{"id":1},{"id":2}]
}

func ExampleCopyLines() {
	r := strings.NewReader(`{"events": [ {"id": 1}, {"id": 2} ]}`)
	if err := json.CopyLines(os.Stdout, json.Elements[json.RawMessage](r, "/events")); err != nil {
		panic(err)
	}
	// Output:
	// {"id":1}
	// {"id":2}
}

func ExampleCopyElements() {
	r := strings.NewReader("{\"id\":1}\r\n{\"id\":2}\r\n")
	if err := json.CopyElements(os.Stdout, json.Lines[Event](r)); err != nil {
		panic(err)
	}
	// Output: [{"id":1},{"id":2}]
}

func ExampleGet() {
	data := []byte(`{"users":[{"name":"Ada","age":36}]}`)

	user, err := json.Get(data, "/users/0")
	fmt.Println(string(user), err)

	_, err = json.Get(data, "/users/0/email")
	fmt.Println(errors.Is(err, json.ErrNotFound))
	// Output:
	// {"name":"Ada","age":36} <nil>
	// true
}

func ExampleGetAs() {
	data := []byte(`{"users":[{"name":"Ada","age":36}]}`)

	age, err := json.GetAs[int](data, "/users/0/age")
	fmt.Println(age, err)
	// Output: 36 <nil>
}
