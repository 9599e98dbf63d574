package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/pooltest"
	"github.com/briskgo/brisk/json"
)

func membersAt[T any](c *json.Codec, pointer string) func(io.Reader) iter.Seq2[json.Member[T], error] {
	return func(r io.Reader) iter.Seq2[json.Member[T], error] { return json.For[T](c).Members(r, pointer) }
}

func TestMembers(t *testing.T) {
	for _, c := range []struct {
		input, pointer string
		want           []string
	}{
		{`{"b":1,"\u00e9/":2,"":3,"b":4}`, "", []string{"{b 1}", "{é/ 2}", "{ 3}", "{b 4}"}},
		{"\ufeff[0,{\"x\":{\r\n \"a\" : 1 ,\r\n \"b\":null}}]\r\n", "/1/x", []string{"{a 1}", "{b 0}"}},
		{`{"x":{ }}`, "/x", nil},
		{`{"x":null}`, "/x", nil},
		{`{"a":1,"b/":"2","c":3}`, "", []string{"{a 1}", `line 1, column 13, at "/b~1": expected an integer, found a string`, "{c 3}"}},
		{"{\"caf\xe9\":1,\"b\":2}", "", []string{"line 1, column 6, at \"/caf\ufffd\": the byte 0xE9", "{b 2}"}},
		{`{"x":[]}`, "/x", []string{`line 1, column 6, at "/x": expected an object, found an array`}},
		{`{"x":{}}`, "/y", []string{`json: no value at "/y"`}},
		{`{}`, "x", []string{"json: invalid JSON Pointer"}},
		{`{"a":1,}`, "", []string{"{a 1}", "line 1, column 7: a comma may not come before '}'"}},
		{`{"a":1,"b" 2}`, "", []string{"{a 1}", `line 1, column 12, at "/b": invalid character '2'`}},
		{`{"a":1,"b":2`, "", []string{"{a 1}", `line 1, column 13, at "/b": the input ends`}},
		{`{"a":2024-01-02}`, "", []string{`line 1, column 10, at "/a": invalid character '-'`}},
	} {
		checkOutcomes(t, c.input, membersAt[int](nil, c.pointer), c.want...)
	}
	checkOutcomes(t, `{"a":1,"\u0061":2,"b":3}`, membersAt[int](json.New(json.DisallowDuplicateKeys()), ""),
		"{a 1}", `line 1, column 17, at "/a": the key "a" appears more than once`, "{b 3}")
	checkOutcomes(t, `{"\ud800":1}`, membersAt[int](json.New(json.DisallowInvalidUTF8()), ""), "line 1, column 3: the string is not valid Unicode")
	checkOutcomes(t, `{"a long key":1,"b":123}`, membersAt[int](json.New(json.MaxBytes(2)), ""),
		"{a long key 1}", `line 1, column 21, at "/b": the input exceeds the size limit of 2 bytes`)
}

func TestMemberKeepsItsKeyWithAnError(t *testing.T) {
	for member, err := range json.Members[entry](strings.NewReader(`{"k":{"s":"x","n":true}}`), "") {
		if member != (json.Member[entry]{Key: "k"}) || !errors.As(err, new(*json.UnmarshalTypeError)) {
			t.Errorf("got %v, %v", member, err)
		}
	}
}

// checkMembers compares Members with encoding/json's decoding into a map.
func checkMembers(t *testing.T, data []byte, r io.Reader) {
	t.Helper()
	got := map[string]std.RawMessage{}
	var err error
	for member, failure := range json.For[std.RawMessage](lenient).Members(r, "") {
		if err != nil {
			t.Fatalf("%q: went on after %v", data, err)
		}
		err = failure
		got[member.Key] = member.Value
	}
	var want map[string]std.RawMessage
	wantErr := std.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &want)
	sameText := func(a, b std.RawMessage) bool { return bytes.Equal(a, b) }
	if (err == nil) != (wantErr == nil) || err == nil && !maps.EqualFunc(got, want, sameText) {
		t.Fatalf("%q: got %q, %v; want %q, %v", data, got, err, want, wantErr)
	}
}

func TestMembersMatchStd(t *testing.T) {
	g := difftest.NewGen(9)
	for _, typ := range difftest.Types(300) {
		data := g.Document(reflect.MapOf(reflect.TypeFor[string](), typ))
		if len(data) < 10_000 {
			for _, r := range readers(string(data)) {
				checkMembers(t, data, r)
			}
		}
	}
}

func TestMembersNeedLittleMemory(t *testing.T) {
	const times = 200_000
	before, count := pooltest.SettledHeap(), 0
	for member, err := range json.Members[entry](repeated("{", `"a key":{"n":1,"s":"text"},`, times, `"last":{}}`), "") {
		must(t, err)
		count++
		if member.Key != "last" {
			continue
		}
		if grown := pooltest.SettledHeap() - before; grown > 1<<20 {
			t.Errorf("the heap has grown by %d bytes", grown)
		}
	}
	if count != times+1 {
		t.Errorf("got %d members", count)
	}
}

func FuzzMembers(f *testing.F) {
	f.Add([]byte(`{"a":[0],"\u0061":{"b":null}, "c" : -1e3}`), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, readSize uint8) {
		r := bytes.NewReader(data)
		if len(data) < 10_000 {
			checkMembers(t, data, readerFunc(func(p []byte) (int, error) { return r.Read(p[:min(len(p), int(readSize)+1)]) }))
		}
	})
}

func ExampleMembers() {
	r := strings.NewReader(`{"stock": {"apples": 3, "pears": 0}}`)
	for member, err := range json.Members[int](r, "/stock") {
		if err != nil {
			panic(err)
		}
		fmt.Println(member.Key, member.Value)
	}
	// Output:
	// apples 3
	// pears 0
}
