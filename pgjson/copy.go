package pgjson

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/briskgo/brisk/internal/bridge"
	"github.com/briskgo/brisk/internal/text"
	"github.com/briskgo/brisk/json"
)

// Copy is [Load] for structs: each row is what Load makes of an item's JSON. It
// stops at the iterator's first error, inserts nothing, and returns that error wrapped.
//
// A field fills the column that its db tag or else its JSON name names. Failing
// that, its JSON name and then its Go name match without case and underscores, so
// UserID fills user_id. A field tagged db:"-" fills none. Text that is not UTF-8 is
// refused, as by Load.
//
// Some fields keep their meaning in Go, which their JSON would lose: a []byte for a
// bytea, an array of bytes for a bytea or a uuid, a [time.Duration] for an interval,
// and the Null types of database/sql. A field for which the same could happen unseen
// is refused: an interface for a bytea or an interval, another named int64 for an
// interval, a []byte for json or text, a type that has only a Value method, or a field
// that JSON leaves out, as json:"-" does, if its column would be left NULL.
func Copy[T any](ctx context.Context, db DB, table pgx.Identifier, items iter.Seq2[T, error], opts ...LoadOption) (rows int64, err error) {
	return load(ctx, db, table, opts, func(l *loader) error {
		if err := l.table.record.adapt(reflect.TypeFor[T]()); err != nil {
			return fmt.Errorf("pgjson: loading %s: %w", table.Sanitize(), err)
		}
		var (
			item   T // one variable for all, since taking its address allocates it
			record []byte
			number int64
			err    error
		)
		codec := copyCodec(l.table.record.appendStructTypes(nil))
		for item, err = range items {
			number++
			if err != nil {
				return fmt.Errorf("pgjson: reading item %d: %w", number, err)
			}
			record, err = codec.Append(record[:0], &item)
			if err != nil {
				return &LoadError{Line: number, Err: err}
			}
			if refusal := text.CheckUTF8(record, 1); refusal != nil {
				return l.errorAt(number, record, refusal.Offset, bareRefusal{refusal})
			}
			if err := l.add(number, l.encoder.scanner.Reset(record)); err != nil {
				return err
			}
		}
		return nil // if the iterator stopped because ctx ended, so does the commit
	})
}

// copyCodecs holds the results of copyCodec, by typeList.
var copyCodecs sync.Map

// A typeList is a list of types that can be the key of a map.
type typeList struct {
	last   reflect.Type
	before any // a typeList, or nil in the empty list
}

// copyCodec returns the Codec for items whose rows and composites come from these
// structs. It writes all their fields, since a false or 0 that omitempty left out
// would become NULL. It leaves < and > alone, since a json column would keep their
// escapes. It leaves invalid UTF-8 alone too, so that Copy can refuse that and not
// store U+FFFD.
func copyCodec(structs []reflect.Type) *json.Codec {
	var key typeList
	for _, t := range structs {
		key = typeList{last: t, before: key}
	}
	codec, ok := copyCodecs.Load(key)
	if !ok {
		made := json.New(json.NoHTMLEscape())
		encoder := bridge.PartsOf(made).Encoder
		encoder.KeepInvalidUTF8 = true
		encoder.WholeStructs = structs
		codec, _ = copyCodecs.LoadOrStore(key, made)
	}
	return codec.(*json.Codec)
}
