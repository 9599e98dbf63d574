package wire

import (
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/tables"
	"github.com/briskgo/brisk/internal/vector"
)

// An Escaping says how to write text inside a JSON string.
type Escaping = vector.Escaping

const replacement = behavior.ReplacementForInvalidUTF8

// The ways to escape. None of them may be changed.
var (
	// HTML is the default of encoding/json.
	HTML = Escaping{Marks: [16]byte{'"' % 16: '"', '&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Also: '\\', Below: ' ', Table: tables.Escapes, Invalid: replacement}
	// Plain is encoding/json's without HTML escaping.
	Plain = Escaping{Marks: [16]byte{'"' % 16: '"'}, Also: '\\', Below: ' ', Table: tables.Escapes, Invalid: replacement}
	// Log is that of log/slog's JSON handler, which has no \b or \f.
	Log = Escaping{Marks: [16]byte{'"' % 16: '"'}, Also: '\\', Below: ' ', Table: tables.LogEscapes, Invalid: behavior.LogReplacementForInvalidUTF8}

	// Tags is for text that is JSON already. It changes only <, >, &, U+2028 and U+2029.
	Tags = Escaping{Marks: [16]byte{'&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Below: 1, Table: tables.TagEscapes}
	// TagsOnly changes only the first three.
	TagsOnly = Escaping{Marks: [16]byte{'&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Below: 1, Table: tables.TagEscapes, KeepSeparators: true}
	// Separators changes only the last two.
	Separators = Escaping{Below: 1, Table: tables.TagEscapes}
)

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string, e *Escaping) []byte { return e.AppendQuoted(dst, s) }
