package json_test

import (
	"bytes"
	std "encoding/json"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/guard"
	"github.com/briskgo/brisk/json"
)

type edgeTarget struct {
	Text  string          `json:"text"`
	Int   int64           `json:"int"`
	Bytes []byte          `json:"bytes"`
	Raw   json.RawMessage `json:"raw"`
}

// edgeInputs returns texts of n bytes that end in each kind of token, whole or cut.
func edgeInputs(n int) []string {
	var inputs []string
	for _, form := range [][3]string{
		{`"`, "a", `"`}, {`"`, "a", ""}, {`"`, "é", `"`}, {`"`, "日", ""}, {`"`, "a", `\`}, {`"`, `\u00e9`, ""},
		{`"`, "a", `\ud83d\ude0`}, {"", "1", ""}, {"0.", "1", ""}, {"", " ", "12"}, {"", " ", "true"}, {"", " ", "nul"},
		{"[]", " ", ""}, {"[", "1,", "1]"}, {`{"text":"`, "a", `"}`}, {`{"bytes":"`, "QUJD", `"}`}, {`{"raw":"`, "a", `"}`},
		{`{"other":"`, "a", `"}`}, {"{", " ", `"int":1}`}, {"{", " ", `"text`}, {`{"`, "k", `":1}`},
	} {
		if room := n - len(form[0]) - len(form[2]); room >= 0 {
			inputs = append(inputs, form[0]+strings.Repeat(form[1], room)[:room]+form[2])
		}
	}
	return inputs
}

func edgeSizes() []int {
	sizes := []int{8192, 32768}
	for n := range 131 {
		if nearBlock := (n+1)%16 < 3; nearBlock || !testing.Short() {
			sizes = append(sizes, n)
		}
	}
	return sizes
}

func TestInputAgainstGuardPages(t *testing.T) {
	t.Parallel()
	memory := guard.Memory(t, 32768)
	for _, n := range edgeSizes() {
		for _, text := range edgeInputs(n) {
			for _, data := range [][]byte{memory[:n:n], memory[len(memory)-n:]} {
				copy(data, text)
				useInPlace(t, data)
			}
		}
	}
}

// TestInputFillsItsAllocation has the collector running all the while, since
// it is what objects to a pointer just past the end of an object.
func TestInputFillsItsAllocation(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	for _, n := range []int{8, 16, 32, 48, 64, 128, 8192, 32768} {
		for _, text := range edgeInputs(n) {
			useInPlace(t, append(make([]byte, 0, n), text...))
		}
	}
}

// useInPlace gives data itself, not a copy, to each function that reads bytes.
func useInPlace(t *testing.T, data []byte) {
	t.Helper()
	for _, typ := range []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[edgeTarget](), reflect.TypeFor[[]int]()} {
		got, want := reflect.New(typ).Interface(), reflect.New(typ).Interface()
		gotErr, wantErr := json.Unmarshal(data, got), std.Unmarshal(data, want)
		if (gotErr == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
			t.Fatalf("Unmarshal(%.200q) into %v = %.200s, %v; want %.200s, %v", data, typ, difftest.Dump(got), gotErr, difftest.Dump(want), wantErr)
		}
	}
	same(t, difftest.Text(data, "", " "))
	text := unsafe.String(unsafe.SliceData(data), len(data))
	same(t, difftest.Marshal([]any{text, edgeTarget{Text: text, Bytes: data}, map[string]string{text: text}}))
	same(t, difftest.Marshal(json.RawMessage(data)))
}

func TestAppendAgainstGuardPage(t *testing.T) {
	memory := guard.Memory(t, 1024)
	for n := range 70 {
		v := edgeTarget{Text: strings.Repeat("é\n", n), Int: 1 << (n % 63), Bytes: make([]byte, n)}
		want, _ := std.Marshal(v)
		for room := max(0, len(want)-40); room < len(want)+70; room++ {
			got, err := json.Append(memory[len(memory)-room:][:0], &v)
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("Append with room for %d bytes = %s, %v; want %s", room, got, err, want)
			}
		}
	}
}

// upheaval moves the goroutine's stack and runs the collector in its methods.
type upheaval struct{ N int }

func growStack(depth int) int {
	var frame [256]int
	if frame[depth%256] = depth; depth == 0 {
		runtime.GC()
		return 0
	}
	return growStack(depth-1) + frame[depth%256]
}

func (u *upheaval) MarshalJSON() ([]byte, error) {
	growStack(200)
	return json.Marshal(u.N)
}

func (u *upheaval) UnmarshalJSON(data []byte) error {
	growStack(200)
	return json.Unmarshal(data, &u.N)
}

func TestMethodsMoveTheStackAndCollect(t *testing.T) {
	type row struct {
		Before *string
		Moved  upheaval
		ByName map[string]*upheaval
		After  []string
	}
	rows := func() [2]row {
		r := row{new("before"), upheaval{1}, map[string]*upheaval{"a": {2}, "b": {3}}, []string{"after"}}
		return [2]row{r, r}
	}
	want, _ := std.Marshal(new(rows()))
	t.Run("Marshal", func(t *testing.T) { // a subtest starts on a small stack
		v := rows()
		if got, err := json.Marshal(&v); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	})
	t.Run("Unmarshal", func(t *testing.T) {
		var got []row
		if v := rows(); json.Unmarshal(want, &got) != nil || !reflect.DeepEqual(got, v[:]) {
			t.Errorf("got %s", difftest.Dump(got))
		}
	})
}

type panicking struct{}

func (panicking) MarshalJSON() ([]byte, error) { panic("from a method") }
func (*panicking) UnmarshalJSON([]byte) error  { panic("from a method") }

func TestPanicsInMethodsReachTheCaller(t *testing.T) {
	for name, call := range map[string]func(){
		"Marshal":   func() { _, _ = json.Marshal(map[string][]any{"a": {1, panicking{}}}) },
		"Unmarshal": func() { _ = json.Unmarshal([]byte(`{"a":[1]}`), new(map[string][]panicking)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if r := recover(); r != "from a method" {
					t.Errorf("recovered %v", r)
				}
				encodesAlike(t, map[string][]int{"b": {2}})
				decodesAlike[map[string][]int](t, `{"b":[2]}`)
			}()
			call()
		})
	}
}
