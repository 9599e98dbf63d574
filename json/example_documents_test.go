package json_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/briskgo/brisk/json"
)

func ExampleParse() {
	data := []byte(`{"user": {"name": "Ada", "id": 9007199254740993}, "tags": ["new", "paid"]}`)

	doc, err := json.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	name, _ := doc.Get("/user/name").Text()
	id, _ := doc.Get("/user/id").Int()
	_, hasAge := doc.Get("/user/age").Int()
	fmt.Println(name, id, hasAge)
	// Output: Ada 9007199254740993 false
}

func ExampleNode_Members() {
	doc, err := json.Parse([]byte(`{"z": 1.50, "a": ["x", null]}`))
	if err != nil {
		log.Fatal(err)
	}
	for key, value := range doc.Members() {
		fmt.Println(key, value.Kind(), string(value.Raw()))
	}
	// Output:
	// z number 1.50
	// a array ["x", null]
}

func ExampleArena_Parse() {
	messages := [][]byte{[]byte(`{"level": "info"}`), []byte(`{"level": "error"}`)}
	counts := map[bool]int{}

	arena := json.NewArena()
	defer arena.Release()
	for _, message := range messages {
		arena.Reset()
		doc, err := arena.Parse(message)
		if err != nil {
			log.Fatal(err)
		}
		level, _ := doc.Get("/level").Text()
		counts[level == "error"]++
	}
	fmt.Println(counts)
	// Output: map[false:1 true:1]
}

func ExampleSet() {
	data := []byte(`{"model": "small", "seed": 12345678901234567890}`)

	data, err := json.Set(data, "/model", "large")
	fmt.Println(string(data), err)
	// Output: {"model": "large", "seed": 12345678901234567890} <nil>
}

func ExampleDelete() {
	data, err := json.Delete([]byte(`{"a": 1, "b": 2, "c": 3}`), "/b")
	fmt.Println(string(data), err)

	_, err = json.Delete([]byte(`{"role": "guest", "role": "admin"}`), "/role")
	fmt.Println(err)
	// Output:
	// {"a": 1, "c": 3} <nil>
	// json: duplicate key "role" at "/role"
}

func ExampleAppendEdits() {
	data := []byte(`{"user": {"name": "Ada", "token": "secret"}, "via": []}`)
	var buffer []byte

	buffer, err := json.AppendEdits(buffer[:0], data,
		json.Edit{Pointer: "/via/-", Value: "gateway"},
		json.Edit{Pointer: "/user/token", Value: "***", IfPresent: true},
		json.Edit{Pointer: "/debug", Delete: true, IfPresent: true},
	)
	fmt.Println(string(buffer), err)
	// Output: {"user": {"name": "Ada", "token": "***"}, "via": ["gateway"]} <nil>
}

func ExampleMergePatch() {
	data := []byte(`{"name": "Ada", "address": {"city": "London", "floor": 2}}`)

	data, err := json.MergePatch(data, []byte(`{"address": {"city": "Paris", "floor": null}}`))
	fmt.Println(string(data), err)
	// Output: {"name": "Ada", "address": {"city": "Paris"}} <nil>
}

func ExamplePatch() {
	data := []byte(`{"version": 7, "tags": ["old"]}`)

	patch := []byte(`[
		{"op": "test", "path": "/version", "value": 7},
		{"op": "replace", "path": "/version", "value": 8},
		{"op": "add", "path": "/tags/0", "value": "new"}
	]`)
	data, err := json.Patch(data, patch)
	fmt.Println(string(data), err)

	_, err = json.Patch(data, patch)
	fmt.Println(errors.Is(err, json.ErrTestFailed))
	// Output:
	// {"version": 8, "tags": ["new","old"]} <nil>
	// true
}
