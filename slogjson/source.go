package slogjson

import (
	"log/slog"
	"runtime"

	"github.com/briskgo/brisk/internal/wire"
)

// callSite appends the built-in attribute that says where r was logged.
func (e *encoder) callSite(b []byte, r *slog.Record) []byte {
	s := locate(r)
	if e.replace != nil || s.Function == "" || s.File == "" || s.Line == 0 {
		b, _ = e.attr(b, slog.SourceKey, slog.AnyValue(new(s)))
		return b
	}
	b = appendString(append(b, `"source":{"function":`...), s.Function)
	b = appendString(append(b, `,"file":`...), s.File)
	b = wire.AppendInt(append(b, `,"line":`...), int64(s.Line))
	return append(b, '}', ',')
}

// locate is r.Source without its allocations, for a PC that follows a call in Go code.
func locate(r *slog.Record) (s slog.Source) {
	call := r.PC - 1
	if f := runtime.FuncForPC(call); f != nil && !startsFunction(r.PC) {
		s.Function = f.Name()
		s.File, s.Line = f.FileLine(call)
	}
	if s.Line == 0 && r.PC != 0 {
		return *r.Source()
	}
	return s
}

func startsFunction(pc uintptr) bool {
	const alignment = 4 // the least that any port gives a function
	if pc%alignment != 0 {
		return false
	}
	f := runtime.FuncForPC(pc)
	return f == nil || f.Entry() == pc
}

// source appends the fields of s that are set, as a group.
func (e *encoder) source(b []byte, key string, s *slog.Source) ([]byte, bool) {
	if s == nil || *s == (slog.Source{}) {
		return b, false
	}
	fields := make([]slog.Attr, 0, 3)
	if s.Function != "" {
		fields = append(fields, slog.String("function", s.Function))
	}
	if s.File != "" {
		fields = append(fields, slog.String("file", s.File))
	}
	if s.Line != 0 {
		fields = append(fields, slog.Int("line", s.Line))
	}
	return e.group(b, key, fields)
}
