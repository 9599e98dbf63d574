package slogjson_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"testing/slogtest"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/slogjson"
)

func TestSlogtest(t *testing.T) {
	var out bytes.Buffer
	slogtest.Run(t, func(*testing.T) slog.Handler {
		out.Reset()
		return slogjson.NewHandler(&out, nil)
	}, func(t *testing.T) (line map[string]any) {
		if err := json.Unmarshal(out.Bytes(), &line); err != nil {
			t.Fatal(err)
		}
		return line
	})
}

func TestMatchesStandard(t *testing.T) {
	seeds := uint64(8000)
	if testing.Short() {
		seeds /= 10
	}
	for seed := range seeds {
		if compare(t, newMaker(seed)); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func FuzzMatchesStandard(f *testing.F) {
	f.Add(uint64(1), "key", "two\nlines")
	f.Add(uint64(2), "\xf0\x9f", `{"a":[1,2]}`)
	f.Fuzz(func(t *testing.T, seed uint64, a, b string) {
		compare(t, newMaker(seed, a, b, a, b, a, b, a, b))
	})
}

// Lines this long are built in memory that other calls have used.
func TestHugeValues(t *testing.T) {
	text := strings.Repeat("a \"line\"\n", 20_000)
	var got, want bytes.Buffer
	for _, h := range []slog.Handler{slogjson.NewHandler(&got, nil), slog.NewJSONHandler(&want, nil)} {
		h = h.WithAttrs([]slog.Attr{slog.String("with", text)})
		for i := range 3 {
			var r slog.Record
			r.Add("text", text[i:], "list", []string{text, text}, "after", i)
			if err := h.Handle(t.Context(), r); err != nil {
				t.Fatal(err)
			}
		}
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("got %d bytes that differ from the standard handler's %d", got.Len(), want.Len())
	}
}

// Each attribute holds the path that it was built under, so this needs no oracle.
func TestReplaceAttrGetsTheTruePath(t *testing.T) {
	for seed := range uint64(500) {
		m := newMaker(seed)
		var build func(path string, depth int) []slog.Attr
		build = func(path string, depth int) (attrs []slog.Attr) {
			for range m.IntN(4) {
				if depth == 0 || m.IntN(2) == 0 {
					attrs = append(attrs, slog.String(pick(m, "drop", "keep"), path))
					continue
				}
				name := pick(m, "a", "b", "")
				group := slog.GroupValue(build(path+name, depth-1)...)
				attrs = append(attrs, slog.Any(name, pick[any](m, group, valuer{group})))
			}
			return attrs
		}
		opts := &slog.HandlerOptions{ReplaceAttr: func(groups []string, a slog.Attr) slog.Attr {
			if (a.Key == "drop" || a.Key == "keep") && strings.Join(groups, "") != a.Value.String() {
				t.Fatalf("seed %d: got the path %q under %q", seed, groups, a.Value)
			}
			if a.Key == "drop" {
				return slog.Attr{}
			}
			return a
		}}
		h := slogjson.NewHandler(io.Discard, opts).WithAttrs(build("", 3)).WithGroup("w").WithAttrs(build("w", 3)).WithGroup("x")
		slog.New(h).LogAttrs(t.Context(), slog.LevelInfo, "m", build("wx", 3)...)
	}
}

// compare grows the same tree of handlers from both packages, and logs to random ones.
func compare(t *testing.T, m maker) {
	var got, want bytes.Buffer
	var opts *slog.HandlerOptions
	var paths bool
	if m.IntN(4) > 0 {
		opts = &slog.HandlerOptions{AddSource: m.IntN(2) == 0, Level: pick[slog.Leveler](m, nil, m.level())}
		if m.IntN(2) == 0 {
			paths = m.IntN(2) == 0
			opts.ReplaceAttr = m.replacer(paths)
		}
	}
	type pair struct{ ours, std slog.Handler }
	pairs := []pair{{slogjson.NewHandler(&got, opts), slog.NewJSONHandler(&want, opts)}}
	anchored := paths && !behavior.LogDropsEmptyGroup // the release that did so also mended the path
	attrs := func() []slog.Attr {
		if anchored {
			return anchor(m.attrs(3))
		}
		return m.attrs(3)
	}
	for range m.IntN(6) {
		if p := pick(m, pairs[len(pairs)-1], pick(m, pairs...)); m.IntN(2) == 0 {
			name := m.key()
			pairs = append(pairs, pair{p.ours.WithGroup(name), p.std.WithGroup(name)})
		} else {
			attrs := attrs()
			pairs = append(pairs, pair{p.ours.WithAttrs(attrs), p.std.WithAttrs(attrs)})
		}
	}
	for _, p := range pairs {
		r := slog.NewRecord(m.time(), m.level(), m.text(), m.pc())
		r.AddAttrs(attrs()...)
		if p.ours.Enabled(t.Context(), r.Level) != p.std.Enabled(t.Context(), r.Level) {
			t.Errorf("Enabled differs at %v", r.Level)
		}
		got.Reset()
		want.Reset()
		if err := p.ours.Handle(t.Context(), r); err != nil {
			t.Fatal(err)
		}
		if err := p.std.Handle(t.Context(), r); err != nil {
			t.Fatal(err)
		}
		switch {
		case !json.Valid(got.Bytes()) || strings.Index(got.String(), "\n") != got.Len()-1:
			t.Errorf("not one line of JSON: %s", &got)
		case got.String() == want.String():
		case json.Valid(want.Bytes()) || withoutFaults(got.String()) != withoutFaults(want.String()):
			t.Errorf("\n got %swant %s", &got, &want)
		}
	}
}

// anchor gives each group an attribute that stays, since the standard handler
// loses track of the groups once one has been emptied.
func anchor(attrs []slog.Attr) []slog.Attr {
	for i := range attrs {
		if v := attrs[i].Value.Resolve(); v.Kind() == slog.KindGroup {
			attrs[i].Value = slog.GroupValue(append(anchor(v.Group()), slog.Int("anchor", 1))...)
		} else if s, ok := v.Any().(*slog.Source); ok && s != nil {
			s.Function = "anchor"
		}
	}
	return attrs
}

var secondTime = regexp.MustCompile(`9999\]""-?\d+-\d\d-\d\dT[^"]*"`)

// withoutFaults hides the two ways in which the standard handler writes invalid
// JSON, so that the rest of such a line can be compared.
func withoutFaults(line string) string {
	return strings.ReplaceAll(secondTime.ReplaceAllLiteralString(line, `9999]"`), ",", "")
}
