package layout

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/method"
)

func names(s Struct) (list []string) {
	for _, f := range s.Fields {
		list = append(list, f.Name)
	}
	return list
}

// oneField returns a struct type with the field F, of type int and with a tag.
func oneField(tag string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(tag)}})
}

type (
	Left  struct{ Shared, OnlyLeft, Hidden int }
	Right struct {
		Shared int
		Other  int `json:"OnlyLeft"`
	}
	outer struct {
		Left
		*Right
		Hidden  string
		Skipped int `json:"-"`
		private int //nolint:unused // the rules must pass over it
	}
)

func TestEmbeddedFields(t *testing.T) {
	typ := reflect.TypeFor[outer]()
	s := new(Config).Struct(typ)
	if got := names(s); !slices.Equal(got, []string{"OnlyLeft", "Hidden"}) {
		t.Fatalf("got the fields %q", got)
	}
	hops, offset := Locate(typ, s.Fields[0].Index)
	want := Hop{unsafe.Offsetof(outer{}.Right), reflect.TypeFor[Right](), true}
	if !slices.Equal(hops, []Hop{want}) || offset != unsafe.Offsetof(Right{}.Other) {
		t.Errorf("the tagged field lies behind %v at %d", hops, offset)
	}
}

func TestNamesInTagsAreThoseOfEncodingJSON(t *testing.T) {
	for _, name := range []string{"", "a", "-,", "a b", "é", "a'b", `a\\b`, "$%/", ",omitzero", "a,,x", "€", "a,string"} {
		typ := oneField(`json:"` + name + `"`)
		value := reflect.New(typ).Elem()
		value.Field(0).SetInt(1)
		text, err := json.Marshal(value.Interface())
		var members map[string]any
		if err := errors.Join(err, json.Unmarshal(text, &members)); err != nil {
			t.Fatal(err)
		}
		got := names(new(Config).Struct(typ))
		if len(got) != 1 || members[got[0]] == nil {
			t.Errorf("%s: got the names %q, and encoding/json writes %s", name, got, text)
		}
	}
}

func TestBriskTags(t *testing.T) {
	config := Config{Rename: strings.ToLower}
	f := config.Struct(oneField(`brisk:"required,format=Jan 2, 2006"`)).Fields[0]
	if f.Name != "f" || !f.Required || f.Format != "Jan 2, 2006" {
		t.Errorf("got %+v", f.Options)
	}
	for _, tag := range []string{`brisk:"requird"`, `brisk:"unknown"`} {
		if s := config.Struct(oneField(tag)); s.Refusal == "" {
			t.Errorf("%s on an int is not refused", tag)
		}
	}
}

func TestWhatV2LeavesToTheStandardPackage(t *testing.T) {
	if !behavior.HasV2 || behavior.DraftTags {
		t.Skip("needs json/v2")
	}
	for options, want := range map[string]bool{
		"omitzero,omitempty,string": false, "case:ignore": false, "inline": false,
		"omitEmpty": true, "string,string": true, "case": true, "case:upper": true, "format:hex": true, "embed": true, "omitzero,": true,
	} {
		typ := oneField(`json:",` + options + `"`)
		if got := (&Config{V2: true}).Struct(typ).NeedsStandard; got != want || new(Config).Struct(typ).NeedsStandard {
			t.Errorf("%q: NeedsStandard is %v", options, got)
		}
	}
}

type textual struct{}

func (textual) MarshalText() ([]byte, error) { return nil, nil }
func (*textual) UnmarshalText([]byte) error  { return nil }

type both struct{ textual }

func (*both) MarshalJSON() ([]byte, error) { return nil, nil }

func TestMethodsDependOnAddressability(t *testing.T) {
	typ := reflect.TypeFor[both]()
	if Marshals(typ, true) != method.JSON || Marshals(typ, false) != method.Text || Unmarshals(typ) != method.Text {
		t.Error("the wrong method is chosen")
	}
	if Converts(reflect.TypeFor[*both]()) || Converts(reflect.TypeFor[outer]()) {
		t.Error("a type without methods of its own converts itself")
	}
}

func parseTime(format, text string) (got time.Time, err error) {
	err = timeConverter(format).Parse([]byte(text), unsafe.Pointer(&got))
	return got, err
}

func TestZoneNames(t *testing.T) {
	noon := time.Date(2025, 6, 10, 12, 0, 0, 0, time.UTC)
	for zone, hoursLater := range map[string]int{"UTC": 0, "GMT": 0, "EDT": 4, "PST": 8, "CST": -1, "IST": -1, "CEST": -1, "GMT+3": -1} {
		got, err := parseTime("RFC1123", `"Tue, 10 Jun 2025 12:00:00 `+zone+`"`)
		if unclear := hoursLater < 0; unclear != (err != nil) || !unclear && got.Sub(noon) != time.Duration(hoursLater)*time.Hour {
			t.Errorf("noon %s: got %v, %v", zone, got, err)
		}
	}
	for _, format := range []string{"RFC1123", "RFC3339", "DateTime", time.UnixDate, time.RFC822Z, "2006-01-02 15:04 -0700 MST"} {
		for _, zone := range []*time.Location{time.UTC, time.FixedZone("IST", 19800), time.FixedZone("", -3600)} {
			text, err := timeConverter(format).Append(nil, unsafe.Pointer(new(noon.In(zone))))
			got, parseErr := parseTime(format, string(text))
			if err != nil || parseErr != nil || !got.Equal(noon) {
				t.Errorf("%s reads back as %v, %v", text, got, errors.Join(err, parseErr))
			}
		}
	}
}

func TestCountedTimes(t *testing.T) {
	for _, c := range []struct {
		format, number string
		want           time.Time
	}{
		{Unix, "1750000000.123456789", time.Unix(1750000000, 123456789)},
		{Unix, "1.75E+9", time.Unix(1750000000, 0)},
		{Unix, "-0.25", time.Unix(0, -25e7)},
		{Unix, "1e-400", time.Unix(0, 0)},
		{Unix, "0e99", time.Unix(0, 0)},
		{UnixMilli, "1750000000123.5", time.Unix(1750000000, 1235e5)},
		{UnixMilli, "-1500", time.Unix(-1, -5e8)},
	} {
		if got, err := parseTime(c.format, c.number); err != nil || !got.Equal(c.want) {
			t.Errorf("%s as %s: got %v, %v", c.number, c.format, got, err)
		}
	}
	for _, bad := range []string{"1e30", "1e99999999999", `"1"`, "true"} {
		if got, err := parseTime(Unix, bad); err == nil {
			t.Errorf("%s is read as %v", bad, got)
		}
	}
}
