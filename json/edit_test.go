package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/briskgo/brisk/json"
)

// checkEdited runs an edit of data on brisk and on the model, and compares their results.
func checkEdited(t *testing.T, data []byte, what any, edit func([]byte) ([]byte, error), model func(plainDoc) error) {
	t.Helper()
	input := bytes.Clone(data)
	got, err := edit(input)
	if !bytes.Equal(input, data) {
		t.Fatalf("%q by %s: the input has changed", data, what)
	}
	clear(input)
	if err := editDiffers(data, got, err, model); err != nil {
		t.Fatalf("%q by %s gives %q: %v", data, what, got, err)
	}
}

func editDiffers(data, got []byte, err error, model func(plainDoc) error) error {
	text, marked := bytes.CutPrefix(data, []byte("\ufeff"))
	if !stdjson.Valid(text) {
		return sameSyntaxError(err, text)
	}
	d := newPlainDoc(text)
	want := model(d)
	if errors.Is(want, errBeyondModel) {
		return nil
	}
	if !errors.Is(err, want) || err != nil && got != nil {
		return fmt.Errorf("got %w, want %w", err, want)
	}
	if err != nil {
		return nil
	}
	got, keptMark := bytes.CutPrefix(got, []byte("\ufeff"))
	if !stdjson.Valid(got) || keptMark != marked {
		return errors.New("malformed")
	}
	return d.root().differs(readPlain(got))
}

func checkEdits(t *testing.T, data []byte, edits ...json.Edit) {
	t.Helper()
	checkEdited(t, data, fmt.Sprintf("%#v", edits), func(data []byte) ([]byte, error) {
		if len(edits) != 1 || edits[0].IfPresent {
			return json.AppendEdits(nil, data, edits...)
		}
		if edits[0].Delete {
			return json.Delete(data, edits[0].Pointer)
		}
		return json.Set(data, edits[0].Pointer, edits[0].Value)
	}, func(d plainDoc) error {
		for _, e := range edits {
			if err := d.edit(e); err != nil {
				return err
			}
		}
		return nil
	})
}

// withPlainPatch gives a model the patch, if that is JSON.
func withPlainPatch(patch []byte, model func(plainDoc, *plain) error) func(plainDoc) error {
	return func(d plainDoc) error {
		text := bytes.TrimPrefix(patch, []byte("\ufeff"))
		if !stdjson.Valid(text) {
			return json.ErrBadPatch
		}
		return model(d, readPlain(text))
	}
}

func checkPatch(t *testing.T, data, patch []byte) {
	t.Helper()
	checkEdited(t, data, patch, func(data []byte) ([]byte, error) { return json.Patch(data, patch) }, withPlainPatch(patch, plainDoc.patch))
}

func checkMergePatch(t *testing.T, data, patch []byte) {
	t.Helper()
	checkEdited(t, data, patch, func(data []byte) ([]byte, error) { return json.MergePatch(data, patch) },
		withPlainPatch(patch, func(d plainDoc, patch *plain) (err error) {
			d.holder.items[0].value, err = plainMerge(d.root(), patch)
			return err
		}))
}

func TestEditsMatchModel(t *testing.T) {
	for seed := range seeds(500) {
		m := newTextMaker(seed)
		data := []byte(m.space() + m.value(3) + m.space())
		checkEdits(t, data, m.edits(data, 1)...)
		checkEdits(t, data, m.edits(data, 12)...)
		checkPatch(t, data, m.patch(data, 12))
		checkMergePatch(t, data, []byte(m.value(2)))
		checkEdits(t, data[:m.IntN(len(data))], json.Edit{Pointer: "/a"})
	}
}

// Large objects get a table of their keys, and large arrays are split into chunks.
func TestLongPatchesMatchModel(t *testing.T) {
	m := newTextMaker(1)
	var members, changes, ops []string
	for n := range 200 {
		members = append(members, fmt.Sprintf(`"k%d": %d`, n, n))
		changes = append(changes, fmt.Sprintf(`"k%d":%s`, 2*n, m.pick("null", "1", `{"a":null}`)))
	}
	object := "{" + strings.Join(members, ", ") + `, "twice":1, "tw\u0069ce":2}`
	checkMergePatch(t, []byte(object), []byte("{"+strings.Join(changes, ",")+"}"))
	checkMergePatch(t, []byte(object), []byte("{"+strings.Join(changes, ",")+`,"twice":3}`))
	checkMergePatch(t, []byte(object), []byte("{"+strings.Join(changes, ",")+`,"k398":3}`))

	const length = 5000
	for n := range 3000 {
		at, key := m.IntN(length), m.IntN(300)
		ops = append(ops,
			fmt.Sprintf(`{"op":"add","path":"/0/k%d","value":%d}`, key, n),
			fmt.Sprintf(`{"op":"move","from":"/0/k%d","path":"/1/%d"}`, key, []int{0, at, length}[n%3]),
			fmt.Sprintf(`{"op":"remove","path":"/1/%d"}`, at/2))
	}
	var numbers []int
	for n := range length {
		numbers = append(numbers, n)
	}
	array, _ := stdjson.Marshal(numbers)
	checkPatch(t, fmt.Appendf(nil, "[%s,%s]", object, array), []byte("["+strings.Join(ops, ",")+"]"))
}

// fuzzable bounds the model's time, which grows with size times depth.
func fuzzable(data []byte) []byte { return data[:min(len(data), 2000)] }

func FuzzSet(f *testing.F) {
	f.Add([]byte(`{"a": [1, {"b~": null}], "c": "d"}`), "/a/1/b~0", "new")
	f.Add([]byte(`[[ ], {}]`), "/0/-", "<")
	f.Fuzz(func(t *testing.T, data []byte, pointer, value string) {
		checkEdits(t, fuzzable(data), json.Edit{Pointer: pointer, Value: value})
	})
}

func FuzzDelete(f *testing.F) {
	f.Add([]byte(`{"a": [1, {"b~": null}], "c": "d"}`), "/a/1/b~0")
	f.Add([]byte(`[ [ ] , {} , 3 ]`), "/2")
	f.Fuzz(func(t *testing.T, data []byte, pointer string) {
		checkEdits(t, fuzzable(data), json.Edit{Pointer: pointer, Delete: true})
	})
}

func FuzzAppendEdits(f *testing.F) {
	for seed := range uint64(10) {
		f.Add([]byte(newTextMaker(seed).value(2)), seed)
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		m := newTextMaker(seed)
		if data = fuzzable(data); !stdjson.Valid(data) {
			data = []byte(m.value(2))
		}
		checkEdits(t, data, m.edits(data, 1+m.IntN(12))...)
	})
}

func FuzzPatch(f *testing.F) {
	for seed := range uint64(10) {
		m := newTextMaker(seed)
		data := []byte(m.value(2))
		f.Add(data, m.patch(data, 3), seed)
	}
	f.Fuzz(func(t *testing.T, data, patch []byte, seed uint64) {
		m := newTextMaker(seed)
		data = fuzzable(data)
		checkPatch(t, data, fuzzable(patch))
		if stdjson.Valid(data) {
			checkPatch(t, data, m.patch(data, 1+m.IntN(12)))
		}
	})
}

func FuzzMergePatch(f *testing.F) {
	f.Add([]byte(`{"a": {"b": 1, "c": [2]}, "d": 3}`), []byte(`{"a":{"b":null,"e":{"f":null}},"d":{"g":[null]}}`))
	f.Fuzz(func(t *testing.T, data, patch []byte) { checkMergePatch(t, fuzzable(data), fuzzable(patch)) })
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	const data = "\ufeff { \"z\" : 1.50 ,\r\n\t\"\\u0061\": [ 1e2, 2,  3 ] , \"e\":{ } }\n"
	set := func(pointer string) json.Edit { return json.Edit{Pointer: pointer, Value: "<"} }
	del := func(pointer string) json.Edit { return json.Edit{Pointer: pointer, Delete: true} }
	for _, c := range []struct {
		edits    []json.Edit
		old, new string
	}{
		{nil, "", ""},
		{[]json.Edit{set("/z")}, "1.50", `"\u003c"`},
		{[]json.Edit{set("/a/1")}, " 2,", ` "\u003c",`},
		{[]json.Edit{set("/a/-")}, "3 ]", `3,"\u003c" ]`},
		{[]json.Edit{set("/e/<")}, "{ } }", `{"\u003c":"\u003c" } }`},
		{[]json.Edit{set("/n")}, "{ } }", `{ },"n":"\u003c" }`},
		{[]json.Edit{set("")}, data[4 : len(data)-1], `"\u003c"`},
		{[]json.Edit{del("/z")}, "\"z\" : 1.50 ,\r\n\t", ""},
		{[]json.Edit{del("/e")}, ` , "e":{ }`, ""},
		{[]json.Edit{del("/a/1")}, ", 2", ""},
		{[]json.Edit{del("/a/0"), del("/a/0")}, "1e2, 2,  ", ""},
		{[]json.Edit{del("/a/0"), del("/a/0"), del("/a/0")}, "1e2, 2,  3", ""},
		{[]json.Edit{set("/n"), del("/n")}, "", ""},
		{[]json.Edit{{Pointer: "/x/y", Delete: true, IfPresent: true}, {Pointer: "/x", IfPresent: true}}, "", ""},
	} {
		got, err := json.AppendEdits([]byte("kept"), []byte(data), c.edits...)
		if want := "kept" + strings.Replace(data, c.old, c.new, 1); string(got) != want {
			t.Errorf("%v: got %q, %v\nwant %q", c.edits, got, err, want)
		}
	}
}

func TestAppendEditsUsesTheCallersBuffer(t *testing.T) {
	data := append(make([]byte, 0, 100), `{"a":1,"b":[2,3]}`...)
	edits := []json.Edit{{Pointer: "/a", Value: "longer"}, {Pointer: "/b/0", Delete: true}}
	got, err := json.AppendEdits(data[:0], data, edits...)
	if string(got) != `{"a":"longer","b":[3]}` || &got[0] != &data[0] {
		t.Errorf("in place: got %s, %v", got, err)
	}
	got, err = json.AppendEdits([]byte("kept"), got, json.Edit{Pointer: "/c", Value: 1}, json.Edit{Pointer: "/d", Value: func() {}})
	if _, ok := errors.AsType[*json.UnsupportedTypeError](err); !ok || string(got) != "kept" {
		t.Errorf("after an error: got %s, %v", got, err)
	}
}

// The cases follow the rules of RFC 6902, section by section, and then those of RFC 7396.
func TestPatchesFollowTheirRFCs(t *testing.T) {
	const data = `{"n":10,"list":["x","y"],"o":{"p":null,"q":"é"}}`
	for _, c := range []struct {
		patch, old, new string
		err             error
	}{
		{patch: `[]`},
		{patch: `{"op":"remove","path":"/n"}`, err: json.ErrBadPatch},
		{patch: `[[]]`, err: json.ErrBadPatch},
		{patch: `[{"op":"Remove","path":"/n"}]`, err: json.ErrBadPatch},
		{patch: `[{"op":"remove"}]`, err: json.ErrBadPatch},
		{patch: `[{"op":"remove","path":null}]`, err: json.ErrBadPatch},
		{patch: `[{"op":"remove","path":"n"}]`, err: json.ErrBadPointer},
		{patch: `[{"op":"test","path":"/n","value":10,"op":"remove"}]`, err: json.ErrDuplicateKey},
		{patch: `[{"path":"/n","from":7,"note":[],"\u006fp":"remove"}]`, old: `"n":10,`},

		{patch: `[{"op":"add","path":"","value":1}]`, old: data, new: "1"},
		{patch: `[{"op":"add","path":"/n","value":null}]`, old: "10", new: "null"},
		{patch: `[{"op":"add","path":"/list/0","value":[]}]`, old: `["x"`, new: `[[],"x"`},
		{patch: `[{"op":"add","path":"/list/2","value":0},{"op":"add","path":"/list/-","value":1}]`, old: `"y"`, new: `"y",0,1`},
		{patch: `[{"op":"add","path":"/o/-","value":0}]`, old: `"é"`, new: `"é","-":0`},
		{patch: `[{"op":"add","path":"/list/3","value":0}]`, err: json.ErrNotFound},
		{patch: `[{"op":"add","path":"/no/where","value":0}]`, err: json.ErrNotFound},
		{patch: `[{"op":"add","path":"/n/0","value":0}]`, err: json.ErrNotFound},
		{patch: `[{"op":"add","path":"/m"}]`, err: json.ErrBadPatch},

		{patch: `[{"op":"remove","path":"/list/0"},{"op":"test","path":"/list/0","value":"y"}]`, old: `"x",`},
		{patch: `[{"op":"remove","path":"/list/-"}]`, err: json.ErrNotFound},
		{patch: `[{"op":"replace","path":"/o/p","value":1}]`, old: "null", new: "1"},
		{patch: `[{"op":"replace","path":"/m","value":1}]`, err: json.ErrNotFound},

		{patch: `[{"op":"move","from":"/list/0","path":"/list/1"}]`, old: `"x","y"`, new: `"y","x"`},
		{patch: `[{"op":"move","from":"/list/0","path":"/list/2"}]`, err: json.ErrNotFound},
		{patch: `[{"op":"move","from":"/n","path":"/n"}]`},
		{patch: `[{"op":"move","from":"/m","path":"/m"}]`, err: json.ErrNotFound},
		{patch: `[{"op":"move","from":"/o","path":"/o/p"}]`, err: json.ErrBadPatch},
		{patch: `[{"op":"move","from":"/o","path":"/oo"}]`, old: `"o"`, new: `"oo"`},
		{patch: `[{"op":"move","from":"/o/q","path":""}]`, old: data, new: `"é"`},
		{patch: `[{"op":"copy","from":"/list","path":"/list/1"},{"op":"remove","path":"/list/1/0"}]`, old: `"x",`, new: `"x",["y"],`},
		{patch: `[{"op":"copy","path":"/m"}]`, err: json.ErrBadPatch},

		{patch: `[{"op":"test","path":"","value":{"o":{"q":"\u00e9","p":null},"n":0.10e2,"list":["x","y"]}}]`},
		{patch: `[{"op":"test","path":"/n","value":"10"}]`, err: json.ErrTestFailed},
		{patch: `[{"op":"test","path":"/n","value":10.000000000000000000001}]`, err: json.ErrTestFailed},
		{patch: `[{"op":"test","path":"/list","value":["y","x"]}]`, err: json.ErrTestFailed},
		{patch: `[{"op":"test","path":"/o","value":{"q":"é"}}]`, err: json.ErrTestFailed},
		{patch: `[{"op":"test","path":"/o/q","value":"e\u0301"}]`, err: json.ErrTestFailed},
		{patch: `[{"op":"remove","path":"/n"},{"op":"test","path":"/n","value":null}]`, err: json.ErrTestFailed},
	} {
		got, err := json.Patch([]byte(data), []byte(c.patch))
		want := strings.Replace(data, c.old, c.new, 1)
		if c.err != nil {
			want = ""
		}
		if string(got) != want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %s, %v", c.patch, got, err)
		}
		checkPatch(t, []byte(data), []byte(c.patch))
	}

	for patch, want := range map[string]string{
		`{}`:                              data,
		`null`:                            `null`,
		` [ null ] `:                      `[ null ]`,
		`{"n":null,"m":null,"list":[{}]}`: `{"list":[{}],"o":{"p":null,"q":"é"}}`,
		`{"o":{"q":null,"r":{"s":null}}}`: `{"n":10,"list":["x","y"],"o":{"p":null,"r":{}}}`,
		`{"list":{"0":1,"1":null},"o":2}`: `{"n":10,"list":{"0":1},"o":2}`,
	} {
		if got, err := json.MergePatch([]byte(data), []byte(patch)); string(got) != want {
			t.Errorf("%s: got %s, %v", patch, got, err)
		}
	}
}

func TestEditsWithinALargeNewValue(t *testing.T) {
	large := json.RawMessage("[" + strings.Repeat(`{"a":[1]},`, 10000) + "2]")
	checkEdits(t, []byte(`{"x": 1}`), json.Edit{Pointer: "/y", Value: large}, json.Edit{Pointer: "/y/500/a/-", Value: large})
}

func TestEditsRefuseARepeatedKey(t *testing.T) {
	data := []byte(`{"user":{"role":"guest","r\u006fle":"admin"},"x":1,"x":2}`)
	_, setErr := json.Set(data, "/user/role", "guest")
	_, deleteErr := json.Delete(data, "/user/role/deeper")
	_, mergeErr := json.MergePatch(data, []byte(`{"user":{"role":null}}`))
	_, patchErr := json.Patch(data, []byte(`[{"op":"test","path":"/user/role","value":"admin"}]`))
	for _, err := range []error{setErr, deleteErr, mergeErr, patchErr} {
		if !errors.Is(err, json.ErrDuplicateKey) || !strings.Contains(err.Error(), `"role" at "/user/role"`) {
			t.Errorf("got %v", err)
		}
	}
	if got, err := json.Delete(data, "/user"); string(got) != `{"x":1,"x":2}` {
		t.Errorf("keys that no edit names: got %s, %v", got, err)
	}
}

func TestPatchLimits(t *testing.T) {
	repeated := func(op string, n int) []byte { return []byte("[" + strings.Repeat(op+",", n-1) + op + "]") }
	const double = `{"op":"copy","from":"","path":"/-"}`
	if got, err := json.Patch([]byte("[1]"), repeated(double, 17)); len(got) != 4<<17-1 {
		t.Errorf("within the limit: got %d bytes, %v", len(got), err)
	}
	if _, err := json.Patch([]byte("[1]"), repeated(double, 60)); !errors.Is(err, json.ErrTooLarge) {
		t.Errorf("doubling: got %v", err)
	}
	long := []byte("1." + strings.Repeat("0", 1<<18))
	if _, err := json.Patch(long, repeated(`{"op":"test","path":"","value":1}`, 1000)); !errors.Is(err, json.ErrTooLarge) {
		t.Errorf("testing a long number: got %v", err)
	}

	// Each round wraps the first element in one more array.
	const wrap = `{"op":"add","path":"/0","value":[]},{"op":"move","from":"/1","path":"/0/0"}`
	for rounds, want := range map[int]error{9998: nil, 9999: json.ErrTooDeep, 20000: json.ErrTooDeep} {
		got, err := json.Patch([]byte("[[]]"), repeated(wrap, rounds))
		if !errors.Is(err, want) || err == nil && !stdjson.Valid(got) {
			t.Errorf("%d rounds: got %v", rounds, err)
		}
	}
	if _, err := json.New(json.MaxDepth(3)).Set([]byte("[[]]"), "/0/-", [][]int{{}}); !errors.Is(err, json.ErrTooDeep) {
		t.Errorf("setting a deep value: got %v", err)
	}
}
