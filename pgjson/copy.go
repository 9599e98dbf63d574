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
// that, names match without case and underscores, so UserID fills user_id. A field
// tagged db:"-" fills none. Text that is not UTF-8 is refused, as by Load.
//
// Three kinds of fields keep their meaning in Go, which their JSON would lose: a
// []byte for a bytea, a [time.Duration] for an interval, and the Null types of
// database/sql. A field for which the same could happen unseen is refused: an
// interface for a bytea or an interval, a []byte for json, a type that has only a
// Value method, or a field tagged json:"-" whose column would be left NULL.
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
		codec := copyCodec(reflect.TypeFor[T]())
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

// copyCodecs holds the result of copyCodec for each type.
var copyCodecs sync.Map

// copyCodec returns the Codec for items of type t. It writes every field of an
// item, since a false or 0 that omitempty left out would become NULL.
// It leaves < and > alone, since a json column would keep their escapes.
// It leaves invalid UTF-8 alone too, so that Copy can refuse that and not store U+FFFD.
func copyCodec(t reflect.Type) *json.Codec {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	codec, ok := copyCodecs.Load(t)
	if !ok {
		made := json.New(json.NoHTMLEscape())
		encoder := bridge.PartsOf(made).Encoder
		encoder.KeepInvalidUTF8, encoder.WholeStruct = true, t
		codec, _ = copyCodecs.LoadOrStore(t, made)
	}
	return codec.(*json.Codec)
}
