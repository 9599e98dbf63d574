package json

import (
	"database/sql"
	"database/sql/driver"
	"encoding"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/briskgo/brisk/internal/layout"
)

// Value makes o a query argument for database/sql and pgx. It is NULL if o is null
// or absent. An UPDATE tells those two apart with [Optional.IsPresent]:
//
//	db.Exec(ctx, "update pet set name = case when $1 then $2 else name end",
//		patch.Name.IsPresent(), patch.Name)
//
// A [time.Duration] stays one, so that pgx can send it as an interval. Other drivers
// refuse it.
func (o Optional[T]) Value() (driver.Value, error) {
	if o.state != layout.Set {
		return nil, nil
	}
	// database/sql's conversion would change what these mean to the database.
	switch v := any(o.value).(type) {
	case time.Duration: // whose nanoseconds would be read as seconds
		return v, nil
	case float32:
		return widen(v), nil
	case RawMessage: // whose bytes would be sent as binary data
		if v != nil {
			return string(v), nil
		}
	}
	value, err := sql.Null[T]{V: o.value, Valid: true}.Value()
	if _, convertsItself := any(o.value).(driver.Valuer); err != nil && !convertsItself {
		// pgx takes slices, maps and structs too; database/sql refuses them itself.
		return o.value, nil
	}
	return value, err
}

// widen returns the float64 with the same digits as f: 0.1, not 0.10000000149.
func widen(f float32) float64 {
	wide, err := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64)
	if err != nil || float32(wide) != f {
		return float64(f)
	}
	return wide
}

// Scan makes o null for a NULL, and otherwise sets it as database/sql would set a
// T. Where that cannot, a column's text is given to T's UnmarshalText or, for a
// struct, map or slice, decoded as JSON. After an error o is as it was.
func (o *Optional[T]) Scan(src any) error {
	var column sql.Null[T]
	err := column.Scan(src)
	if err != nil {
		column = sql.Null[T]{Valid: true}
		err = scanText(&column.V, src, err)
	}
	switch {
	case err != nil:
		return err
	case column.Valid:
		*o = Some(column.V)
	default:
		*o = Null[T]()
	}
	return nil
}

// scanText fills what target points to from a column that database/sql could not
// convert. It returns refusal, which says so, if it has no other way.
func scanText(target, src any, refusal error) error {
	var text []byte
	switch src := src.(type) {
	case string:
		text = []byte(src)
	case []byte:
		text = append(text, src...) // the driver will use its own again
	default:
		return refusal
	}
	switch target := target.(type) {
	case sql.Scanner: // the refusal is its own
		return refusal
	case encoding.TextUnmarshaler:
		return target.UnmarshalText(text)
	}
	switch reflect.TypeOf(target).Elem().Kind() {
	case reflect.Struct, reflect.Map, reflect.Slice:
		if err := Unmarshal(text, target); err != nil {
			return fmt.Errorf("%w, and the column is not JSON for it: %w", refusal, err)
		}
		return nil
	}
	return refusal
}
