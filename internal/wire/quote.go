package wire

import (
	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/vector"
)

// An Escaping says how to write text inside a JSON string.
type Escaping = vector.Escaping

const controls = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu"

// The ways to escape. None of them may be changed.
var (
	// HTML is the default of encoding/json.
	HTML = Escaping{Marks: [16]byte{'"' % 16: '"', '&' % 16: '&', '<' % 16: '<', '>' % 16: '>'}, Controls: controls, Invalid: compat.InvalidUTF8}
	// Plain is encoding/json's without HTML escaping.
	Plain = Escaping{Marks: [16]byte{'"' % 16: '"'}, Controls: controls, Invalid: compat.InvalidUTF8}
	// Log is that of log/slog's JSON handler, which has no \b or \f.
	Log = Escaping{Marks: [16]byte{'"' % 16: '"'}, Controls: "uuuuuuuuutnuuruuuuuuuuuuuuuuuuuu", Invalid: compat.InvalidUTF8}
)

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string, e *Escaping) []byte { return e.AppendQuoted(dst, s) }
