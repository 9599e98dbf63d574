package json_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/briskgo/brisk/internal/testkit/difftest"
	"github.com/briskgo/brisk/internal/testkit/guard"
	"github.com/briskgo/brisk/json"
)

// A tokenWalk goes through a document with encoding/json's Decoder.
type tokenWalk struct {
	*std.Decoder
	data []byte
}

func newTokenWalk(data []byte) tokenWalk {
	dec := std.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return tokenWalk{dec, data}
}

// members calls f with the escaped step of each member or element of the array
// or object that has just been opened, until f reports false or the input is bad.
func (w tokenWalk) members(open std.Token, f func(step string) bool) (closed bool) {
	for n := 0; w.More(); n++ {
		step := strconv.Itoa(n)
		if open == std.Delim('{') {
			key, err := w.Token()
			if err != nil {
				return false
			}
			step = strings.NewReplacer("~", "~0", "/", "~1").Replace(key.(string))
		}
		if !f(step) {
			return false
		}
	}
	_, err := w.Token()
	return err == nil
}

// eachValue calls f for every value in data up to the first syntax error.
func eachValue(data []byte, f func(pointer string, value []byte)) {
	w := newTokenWalk(data)
	var visit func(pointer string) bool
	visit = func(pointer string) bool {
		start := w.InputOffset()
		token, err := w.Token()
		if _, opens := token.(std.Delim); err != nil || opens && !w.members(token, func(step string) bool { return visit(pointer + "/" + step) }) {
			return false
		}
		f(pointer, bytes.TrimLeft(data[start:w.InputOffset()], " \t\r\n,:"))
		return true
	}
	visit("")
}

var (
	errMalformed = errors.New("malformed")
	validPointer = regexp.MustCompile(`^(/([^~/]|~[01])*)*$`)
)

// slowGet is Get by way of encoding/json.
func slowGet(data []byte, pointer string) (value std.RawMessage, err error) {
	if !validPointer.MatchString(pointer) {
		return nil, json.ErrBadPointer
	}
	w := newTokenWalk(data)
	for _, wanted := range strings.Split(pointer, "/")[1:] {
		token, err := w.Token()
		if err != nil {
			return nil, errMalformed
		}
		_, opens := token.(std.Delim)
		found := false
		if !opens || w.members(token, func(step string) bool {
			found = step == wanted
			return !found && w.Decode(new(std.RawMessage)) == nil
		}) {
			return nil, json.ErrNotFound
		}
		if !found {
			return nil, errMalformed
		}
	}
	if w.Decode(&value) != nil {
		return nil, errMalformed
	}
	rest := data[w.InputOffset():]
	if len(rest) > 0 && !strings.ContainsAny(string(value[:1]), `"[{`) && !strings.ContainsAny(string(rest[:1]), ",]} \t\r\n") ||
		len(rest) == 0 && pointer != "" && strings.ContainsAny(string(value[:1]), "-0123456789") {
		return nil, errMalformed // the start of something longer
	}
	return value, nil
}

func checkGet(t *testing.T, data []byte, pointer string) {
	t.Helper()
	clean := bytes.TrimPrefix(data, []byte("\ufeff"))
	want, wantErr := slowGet(clean, pointer)
	if errors.Is(wantErr, errMalformed) {
		wantErr = std.Unmarshal(clean, new(any))
	}
	got, err := json.Get(data, pointer)
	if !bytes.Equal(got, want) || !errors.Is(err, wantErr) && !reflect.DeepEqual(err, wantErr) {
		t.Fatalf("Get(%q, %q) = %q, %v; want %q, %v", data, pointer, got, err, want, wantErr)
	}
}

func TestGet(t *testing.T) {
	data := []byte(` {"a": [10, {"b": null}, "x"], "": {"": 1}, "c/d": 2, "e~f": 3, "~1": 4, "\u0067": 5, "7": 6, "a": 0, "é": [ ]} `)
	for pointer, want := range map[string]string{
		"": strings.TrimSpace(string(data)), "/a/0": "10", "/a/1": `{"b": null}`, "/a/1/b": "null", "/a/2": `"x"`, "/": `{"": 1}`, "//": "1",
		"/c~1d": "2", "/e~0f": "3", "/~01": "4", "/g": "5", "/7": "6", "/é": "[ ]",
	} {
		if got, err := json.Get(data, pointer); string(got) != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", pointer, got, err, want)
		}
	}
	for _, pointer := range []string{"/A", "/a/3", "/a/-", "/a/01", "/a/-1", "/a/+1", "/a/", "/a/0/x", "/a/1/b/c", "/é/0", "/a/18446744073709551616"} {
		if _, err := json.Get(data, pointer); !errors.Is(err, json.ErrNotFound) || !strings.Contains(err.Error(), pointer) {
			t.Errorf("%q: got %v", pointer, err)
		}
	}
	for _, pointer := range []string{"a", "a.b", "#/a", "/e~f", "/a~", "/~2"} {
		if _, err := json.Get(data, pointer); !errors.Is(err, json.ErrBadPointer) {
			t.Errorf("%q: got %v", pointer, err)
		}
	}
}

func TestGetChecksWhatItSkips(t *testing.T) {
	for _, bad := range difftest.BadTokens() {
		for _, pad := range []int{0, 50, 240, 700, 17000} {
			padding := strings.Repeat("p", pad)
			for _, format := range []string{`{"p":%q,"a":%s,"b":1}`, `{"a":[%q,{"c":%s}],"b":1}`, `{"p":%q,"b":[%s]}`, `[%q,%s]`, `[%q,%.0s]`, `{"p":%q,%.0s}`} {
				for _, after := range []string{"", strings.Repeat(" ", 600)} {
					checkGet(t, append(fmt.Appendf(nil, format, padding, bad), after...), "/b")
				}
			}
		}
	}
}

func TestGetMatchesDecoder(t *testing.T) {
	t.Parallel()
	g := difftest.NewGen(5)
	for _, typ := range difftest.Types(600) {
		data := g.Document(typ)
		if len(data) > 2000 {
			continue
		}
		checkGet(t, data, "")
		checkGet(t, data, "/absent")
		eachValue(data, func(pointer string, _ []byte) {
			checkGet(t, data, pointer)
			checkGet(t, data, pointer+"/1")
			checkGet(t, data[:len(data)/2], pointer)
		})
	}
}

func TestGetAgainstGuardPages(t *testing.T) {
	memory := guard.Memory(t, 4096)
	for n := 300; n < 700; n++ {
		text := `[[` + strings.Repeat("1", n-len(`[[],{"k":1}]`)) + `],{"k":1}]`
		for _, data := range [][]byte{memory[:n:n], memory[len(memory)-n:]} {
			for cut := range 6 {
				copy(data[cut:], text)
				checkGet(t, data[cut:], "")
				checkGet(t, data[cut:], "/1/k")
			}
		}
	}
}

func TestGetCountsDepthFromTheRoot(t *testing.T) {
	for depth, ok := range map[int]bool{10_000: true, 10_001: false} {
		deep := strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1)
		for _, pointer := range []string{"/0/0", "/1"} {
			if _, err := json.Get([]byte("["+deep+",1]"), pointer); (err == nil) != ok {
				t.Errorf("depth %d, %s: got %v", depth, pointer, err)
			}
		}
	}
}

func TestGetWithOptions(t *testing.T) {
	data := []byte("{\"a\":[[1]],\"b\":2,\"b\":\"\xff\"}")
	for want, option := range map[error]json.Option{
		json.ErrTooDeep: json.MaxDepth(2), json.ErrTooLarge: json.MaxBytes(20),
		json.ErrDuplicateKey: json.DisallowDuplicateKeys(), json.ErrInvalidUTF8: json.DisallowInvalidUTF8(),
	} {
		if _, err := json.New(option).Get(data, "/b"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}

	own, _ := json.Get(data, "/a")
	shared, _ := json.New(json.ZeroCopy()).Get(data, "/a")
	data[7] = '9'
	if string(own) != "[[1]]" || string(shared) != "[[9]]" || cap(shared) != len(shared) {
		t.Errorf("got %s and %s", own, shared)
	}
}

func TestGetAs(t *testing.T) {
	data := []byte("{\"a\":\n {\"n\": [1, \"2\"]}}")
	if n, err := json.GetAs[int](data, "/a/n/0"); n != 1 || err != nil {
		t.Errorf("got %v, %v", n, err)
	}
	if v, err := json.For[any](json.New(json.UseInt64())).Get(data, "/a/n/0"); v != int64(1) || err != nil {
		t.Errorf("got %#v, %v", v, err)
	}
	if _, err := json.GetAs[int](data, "/b"); !errors.Is(err, json.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	list, err := json.GetAs[[]int](data, "/a/n")
	const want = `line 2, column 12, at "/a/n/1": expected an integer, found a string`
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || list != nil || err.Error() != want || json.Explain(err, data, &list).Error() != want {
		t.Errorf("got %v, %v", list, err)
	}
}

func FuzzGet(f *testing.F) {
	f.Add([]byte(`{"a":[1,{"b":"\u00e9"},-2.5e3],"c/d":{"~":true}}`), "/c~1d/~0")
	f.Add([]byte(`[[],{},null,"\\",{"a":1,"a":2}]`), "/4/a")
	f.Add([]byte(`{"a":[`+strings.Repeat(`{"k": [0.5, -10, 1E+2, true, false, null], "s": "\"\u1234\\"}, `, 6)+`0],"b":1}`), "/b")
	f.Fuzz(func(t *testing.T, data []byte, pointer string) {
		if len(data) < 10_000 { // a Decoder counts depth differently
			checkGet(t, data, pointer)
		}
	})
}

func TestPartsOfBadScalarsAreNoValues(t *testing.T) {
	for _, bad := range []string{`12`, `012]`, `1.5.5]`, `0x1F]`, `truex]`, `2024-01-02]`} {
		if v, err := json.Get([]byte("["+bad), "/0"); err == nil {
			t.Errorf("Get makes %s of %s", v, bad)
		}
		for v, err := range json.Elements[any](strings.NewReader("["+bad), "") {
			if err == nil {
				t.Errorf("Elements makes %v of %s", v, bad)
			}
		}
	}
	if v, err := json.GetAs[int]([]byte("\ufeff[7]"), "/0"); v != 7 || err != nil {
		t.Errorf("after a byte-order mark: %v, %v", v, err)
	}
}
