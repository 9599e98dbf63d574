package slogjson

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	"github.com/briskgo/brisk/internal/encode"
	"github.com/briskgo/brisk/internal/wire"
)

var engine encode.Engine

func appendString(b []byte, s string) []byte { return wire.AppendString(b, s, &wire.Log) }

func appendBool(b []byte, v bool) []byte {
	if v {
		return append(b, "true"...)
	}
	return append(b, "false"...)
}

func appendLevel(b []byte, level slog.Level) []byte {
	switch level {
	case slog.LevelDebug:
		return append(b, `"DEBUG"`...)
	case slog.LevelInfo:
		return append(b, `"INFO"`...)
	case slog.LevelWarn:
		return append(b, `"WARN"`...)
	case slog.LevelError:
		return append(b, `"ERROR"`...)
	}
	return appendString(b, level.String())
}

func appendTime(b []byte, t time.Time) []byte {
	b, ok := wire.AppendTime(b, t)
	if ok {
		return b
	}
	if year := t.Year(); year < 0 || year > 9999 {
		return appendString(b, "!ERROR:time.Time year outside of range [0,9999]")
	}
	return appendString(b, t.Format(time.RFC3339Nano)) // log/slog allows a zone of any size
}

// appendAny appends v as JSON, or else a string that says what went wrong.
func appendAny(b []byte, v any) (out []byte) {
	defer func() {
		if out == nil {
			out = appendString(b, describePanic(v, recover()))
		}
	}()
	switch v := v.(type) {
	case slog.Level:
		return appendLevel(b, v)
	case error:
		if _, marshals := v.(json.Marshaler); !marshals {
			return appendString(b, v.Error())
		}
	}
	e := engine.Begin(encode.NoHTMLEscape)
	text, err := e.Encode(v)
	if err != nil {
		out = appendString(b, fmt.Sprintf("!ERROR:%v", err))
	} else {
		out = append(reserve(b, len(text)), text...)
	}
	e.End() // not after a panic, which leaves e in mid-value
	return out
}

// describePanic words a panic in a method of v, or of something in it.
func describePanic(v, cause any) string {
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer && p.IsNil() {
		return "<nil>"
	}
	return fmt.Sprintf("!PANIC: %v", cause)
}
