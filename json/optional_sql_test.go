package json_test

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net/netip"
	"reflect"
	"testing"

	"github.com/briskgo/brisk/json"
)

type refusingValuer struct{}

func (refusingValuer) Value() (driver.Value, error) { return nil, io.ErrClosedPipe }

func TestOptionalAsArgument(t *testing.T) {
	type color string
	for _, c := range []struct {
		arg  driver.Valuer
		want driver.Value
	}{
		{json.Optional[int]{}, nil},
		{json.Null[string](), nil},
		{json.Some(0), int64(0)},
		{json.Some(color("red")), "red"},
		{json.Some(sql.NullBool{Valid: true}), false},
		{json.Some[*sql.NullBool](nil), nil},
		{json.Some([]string{"a"}), []string{"a"}},
	} {
		if got, err := c.arg.Value(); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v gave %#v, %v", c.arg, got, err)
		}
	}
	if _, err := json.Some(refusingValuer{}).Value(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a Valuer's error became %v", err)
	}
}

func TestOptionalAsScanTarget(t *testing.T) {
	for _, c := range []struct {
		target sql.Scanner
		src    any
		want   any
		fails  bool
	}{
		{new(json.Some(1)), nil, json.Null[int](), false},
		{new(json.Optional[int]), int64(0), json.Some(0), false},
		{new(json.Some[int8](1)), int64(300), json.Some[int8](1), true},
		{new(json.Optional[string]), []byte("a"), json.Some("a"), false},
		{new(json.Optional[netip.Addr]), "::1", json.Some(netip.IPv6Loopback()), false},
		{new(json.Some(map[string]int{"old": 1})), []byte(`{"a":2}`), json.Some(map[string]int{"a": 2}), false},
		{new(json.Optional[[]string]), "{a,b}", json.Optional[[]string]{}, true},
	} {
		err := c.target.Scan(c.src)
		got := reflect.ValueOf(c.target).Elem().Interface()
		if (err != nil) != c.fails || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v gave %#v, %v", c.src, got, err)
		}
	}
}
