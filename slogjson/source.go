package slogjson

import (
	"log/slog"
	"runtime"
)

// callSite appends the built-in attribute that says where r was logged.
func (e *encoder) callSite(b []byte, r *slog.Record) []byte {
	if e.replace == nil {
		source := locate(r)
		b, _ = e.source(b, slog.SourceKey, &source)
	} else {
		b, _ = e.attr(b, slog.SourceKey, slog.AnyValue(new(locate(r)))) // even if it is empty
	}
	return b
}

// locate is r.Source without its allocations, for a PC that follows a call in Go code.
func locate(r *slog.Record) (s slog.Source) {
	if f := runtime.FuncForPC(r.PC); f != nil && f.Entry() < r.PC {
		call := r.PC - 1
		f = runtime.FuncForPC(call) // another, where an inlined function starts or ends
		s.Function = f.Name()
		s.File, s.Line = f.FileLine(call)
	}
	if s.Line == 0 && r.PC != 0 {
		return *r.Source()
	}
	return s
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
