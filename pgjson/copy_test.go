package pgjson_test

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

func copyItems[T any](t *testing.T, db pgjson.DB, values ...T) (int64, error) {
	return pgjson.Copy(t.Context(), db, items, func(yield func(T, error) bool) {
		for _, value := range values {
			if !yield(value, nil) {
				return
			}
		}
	})
}

func TestCopyKeepsGoValues(t *testing.T) {
	type base struct{ UserID int64 }
	type attachment struct {
		Raw []byte
		M   sql.Null[string]
	}
	type item struct {
		base
		Title  string `json:"name"`
		Label  string `json:"l" db:"caption"`
		At     time.Time
		Addr   netip.Addr
		Data   []byte
		Chunks [][]byte
		Took   *time.Duration
		Note   sql.NullString
		Seen   json.Optional[sql.NullTime]
		Part   attachment
		Doc    map[string]any
		Spot   *string
	}
	conn := withItems(t, `user_id int8, name text, caption text, at timestamptz, addr inet, data bytea, chunks bytea[], took interval,
		note text, seen date, part outer_part, doc json, spot point`)
	at := time.Date(2024, 5, 1, 14, 0, 0, 1500, time.FixedZone("", 7200))
	full := item{
		base: base{math.MaxInt64}, Title: "a\tb", Label: "c", At: at, Addr: netip.IPv6Loopback(), Data: []byte{0, 0xff},
		Chunks: [][]byte{{1}, nil}, Took: new(-100*time.Hour - time.Microsecond), Note: sql.NullString{String: "x:y", Valid: true},
		Seen: json.Some(sql.NullTime{Time: at, Valid: true}), Part: attachment{[]byte{2}, sql.Null[string]{V: "happy", Valid: true}},
		Doc: map[string]any{"b": []byte("<"), "t": "<"},
	}
	empty := item{At: at, Addr: netip.IPv6Loopback(), Note: sql.NullString{String: `"Valid":true}`}}
	const want = `[{"user_id":9223372036854775807,"name":"a\tb","caption":"c","at":"2024-05-01T12:00:00.000002+00:00","addr":"::1",` +
		`"data":"\\x00ff","chunks":["\\x01",null],"took":"-100:00:00.000001","note":"x:y","seen":"2024-05-01",` +
		`"part":{"id":null,"part":null,"parts":null,"m":"happy","raw":"\\x02"},"doc":{"b":"PA==","t":"<"},"spot":null},` +
		`{"user_id":0,"name":"","caption":"","at":"2024-05-01T12:00:00.000002+00:00","addr":"::1","data":null,"chunks":null,"took":null,` +
		`"note":null,"seen":null,"part":{"id":null,"part":null,"parts":null,"m":null,"raw":null},"doc":null,"spot":null}]`
	for _, spot := range []*string{nil, new("(1,2)")} { // binary, and text
		first := full
		first.Spot = spot
		if rows, err := copyItems(t, conn, &first, &empty); err != nil || rows != 2 {
			t.Fatalf("got %d rows and error %v", rows, err)
		}
		execute(t, conn, "update items set spot = null")
		expect(t, want, pgjson.Write, conn, "delete from items returning *")
	}
}

type level int

func (level) Value() (driver.Value, error) { return "high", nil }

func TestCopyFailures(t *testing.T) {
	conn := withItems(t, "user_id int2, score float8, level text, data bytea, doc jsonb, took interval")
	type item struct {
		UserID int
		Score  float64
	}
	_, err := copyItems(t, conn, item{}, item{UserID: 1 << 20})
	expectLoadError(t, err, 2, "/UserID", "user_id", "out of range")
	_, err = copyItems(t, conn, item{}, item{}, item{Score: math.NaN()})
	expectLoadError(t, err, 3, "", "", "NaN")
	_, err = copyItems(t, conn, &item{}, nil)
	expectLoadError(t, err, 2, "", "", "expected an object")

	refused := func(_ int64, err error) func(cause string) {
		return func(cause string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %s", err, cause)
			}
		}
	}
	refused(copyItems(t, conn, struct{ Level level }{}))("Value method")
	refused(copyItems(t, conn, map[string]any{"data": []byte{1}}))(`column "data"`)
	refused(copyItems(t, conn, struct{ Doc []byte }{}))("RawMessage")
	refused(copyItems(t, conn, struct{ Level []byte }{}))("base64")
	type timeout time.Duration
	refused(copyItems(t, conn, struct{ Took timeout }{}))("seconds")
	refused(copyItems(t, conn, struct{ score float64 }{1}))("no exported field")

	_, err = pgjson.Copy(t.Context(), conn, items, json.Lines[item](strings.NewReader("{}\n{\"Score\":true}\n{}")))
	if explanation, ok := errors.AsType[*json.Explanation](err); !ok || explanation.Line != 2 {
		t.Errorf("got %v", err)
	}
	expectCount(t, conn, 0)
}

func TestCopyRefusesInvalidUTF8(t *testing.T) {
	conn := withItems(t, "name text, doc json")
	type item struct {
		Name string
		Doc  json.RawMessage
	}
	for _, name := range []string{"caf\xe9", strings.Repeat("x", 200) + "\xe9" + strings.Repeat("x", 200)} {
		_, err := copyItems(t, conn, item{Name: "a true \uFFFD"}, item{Name: name})
		expectLoadError(t, err, 2, "/Name", "name", "0xE9")
	}
	_, err := copyItems(t, conn, item{Doc: json.RawMessage("\"\xe2\x80\"")})
	expectLoadError(t, err, 1, "/Doc", "doc", "0xE2")
	if !errors.Is(err, json.ErrInvalidUTF8) {
		t.Errorf("got %v", err)
	}
	expectCount(t, conn, 0)
}

func TestCopyFollowsDBTags(t *testing.T) {
	conn := withItems(t, "name text, password_hash text, note text")
	type byTag struct {
		Name   string
		Secret string `json:"-" db:"password_hash"`
	}
	type byName struct {
		Name         string
		PasswordHash string `json:"-"`
	}
	_, tagErr := copyItems(t, conn, byTag{"a", "b"})
	_, nameErr := copyItems(t, conn, byName{"a", "b"})
	for _, err := range []error{tagErr, nameErr} {
		if err == nil || !strings.Contains(err.Error(), `column "password_hash" would be NULL`) {
			t.Errorf("got %v", err)
		}
	}

	type Audit struct {
		Hash string `db:"password_hash"`
	}
	type item struct {
		Audit        `db:"-"`
		Title        string `db:"name,omitempty"`
		PasswordHash string `json:"-" db:"-"`
		Note         string `json:"note" db:"-"`
		Cache        string `json:"-"`
	}
	if _, err := copyItems(t, conn, item{Audit{"e"}, "a", "b", "c", "d"}); err != nil {
		t.Fatal(err)
	}
	expect(t, `[{"name":"a","password_hash":null,"note":null}]`, pgjson.Write, conn, "table items")
}

func TestCopyStoresEmptyValues(t *testing.T) {
	conn := withItems(t, "count int, done bool, note text, due int")
	type item struct {
		Count int    `json:"count,omitempty"`
		Done  bool   `json:"done,omitzero"`
		Note  string `json:"note,omitempty"`
		Due   *int   `json:"due,omitempty"`
	}
	if _, err := copyItems(t, conn, &item{}); err != nil {
		t.Fatal(err)
	}
	expect(t, `[{"count":0,"done":false,"note":"","due":null}]`, pgjson.Write, conn, "table items")
}

func TestCopyStoresEmptyValuesInComposites(t *testing.T) {
	conn := withItems(t, "doc json, parts pet[]")
	type part struct {
		Name string `json:"name,omitempty"`
	}
	type doc struct {
		ID int `json:"id,omitempty"`
	}
	type item struct {
		Doc   doc
		Parts []*part
	}
	if _, err := copyItems(t, conn, item{Parts: []*part{{}}}); err != nil {
		t.Fatal(err)
	}
	expect(t, `[{"doc":{},"name":""}]`, pgjson.Write, conn, "select doc, (parts[1]).name from items")
}

func TestCopyTakesArraysOfBytes(t *testing.T) {
	conn := withItems(t, "sum bytea, id uuid, sums bytea[], ids uuid[], counts int2[], spot point")
	type item struct {
		Sum    [3]byte
		ID     [16]byte
		Sums   [][2]byte
		IDs    []*[16]byte
		Counts [2]uint8
		Spot   *string
	}
	id := [16]byte{0: 0xab, 15: 1}
	const idText = `"ab000000-0000-0000-0000-000000000001"`
	const want = `[{"sum":"\\x0001ff","id":` + idText + `,"sums":["\\x0102","\\x0304"],"ids":[null,` + idText + `],"counts":[5,6]}]`
	for _, spot := range []*string{nil, new("(1,2)")} { // binary, and text
		if _, err := copyItems(t, conn, item{[3]byte{0, 1, 255}, id, [][2]byte{{1, 2}, {3, 4}}, []*[16]byte{nil, &id}, [2]uint8{5, 6}, spot}); err != nil {
			t.Fatal(err)
		}
		expect(t, want, pgjson.Write, conn, "delete from items returning sum, id, sums, ids, counts")
	}
}

func TestCopyLosesNoFieldToItsJSONName(t *testing.T) {
	conn := withItems(t, "user_id int, order_id int")
	type renamed struct {
		UserID  int `json:"uid"`
		OrderID int
	}
	if _, err := copyItems(t, conn, renamed{1, 2}); err != nil {
		t.Fatal(err)
	}
	expect(t, `[{"user_id":1,"order_id":2}]`, pgjson.Write, conn, "table items")

	type User struct {
		ID int `db:"user_id"`
	}
	type shadowing struct {
		*User
		ID int `db:"order_id"`
	}
	type hiding struct {
		User    `json:"-"`
		OrderID int
	}
	_, shadowErr := copyItems(t, conn, shadowing{&User{1}, 2})
	_, hideErr := copyItems(t, conn, hiding{User{1}, 2})
	for _, err := range []error{shadowErr, hideErr} {
		if err == nil || !strings.Contains(err.Error(), `column "user_id" would be NULL`) {
			t.Errorf("got %v", err)
		}
	}
}
