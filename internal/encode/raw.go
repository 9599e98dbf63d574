package encode

import (
	"github.com/briskgo/brisk/internal/behavior"
	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/wire"
)

// appendOutput writes what a function of the shape of MarshalJSON has returned.
func (e *Encoder) appendOutput(b []byte, s *site, output []byte, err error) []byte {
	if err != nil {
		return e.fail(b, s.failed(err))
	}
	return e.appendRaw(e.reserveForMethod(b, len(output)), s, output)
}

// appendRaw checks and writes JSON that comes from the user.
func (e *Encoder) appendRaw(b []byte, s *site, raw []byte) []byte {
	start := len(b)
	b, ok := e.tryRaw(b, raw)
	switch {
	case ok:
		return e.indentFrom(b, start)
	case e.engine.Config.V2:
		return e.appendRawByStandard(b, s, raw)
	}
	record := failure.Record{Kind: failure.InvalidOutput, Type: s.named}
	return e.fail(b, fault{Record: record, blamed: s.blamed, output: raw})
}

// tryRaw appends raw without white space. It declines what is not acceptable,
// and under json/v2's rules also what may have to be spelled anew.
func (e *Encoder) tryRaw(b, raw []byte) (_ []byte, ok bool) {
	b = e.reserve(b, len(raw))
	switch {
	case e.engine.CanonicalizeRaw:
		return b, false
	case wire.IsPlainScalar(raw):
		return append(b, raw...), true
	case e.engine.RespellRawStrings && wire.HasOptionalEscapes(raw):
		return b, false
	}
	return wire.AppendRaw(b, raw, &e.rawRules, e.countedLevel())
}

// countedLevel returns how many of the open levels count towards the depth limit of raw JSON.
func (e *Encoder) countedLevel() int {
	if behavior.MarshalLimitsDepth || e.style&Indented != 0 {
		return e.level
	}
	return 0
}

// indentFrom lays out the value that b ends with, if the output is indented.
func (e *Encoder) indentFrom(b []byte, start int) []byte {
	if e.style&Indented == 0 || b[start] != '[' && b[start] != '{' {
		return b
	}
	prefix, indent := e.Margin.Parts()
	value := append(e.scratch(), b[start:]...)
	b, _ = wire.AppendIndent(b[:start], value, prefix, indent, e.level)
	return b
}
