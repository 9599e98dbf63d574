package slogjson

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/internal/behavior"
)

// A Handler writes each record as one line of JSON, as [slog.JSONHandler] does.
// It is safe for concurrent use.
type Handler struct {
	out     *output
	onError func(error)

	prefix []byte   // the JSON for what WithAttrs was given
	groups []string // from WithGroup
	open   int      // how many of them prefix opens; the others have nothing in them yet
}

// An output is what a Handler shares with those derived from it.
type output struct {
	slog.HandlerOptions
	batch *buf.BatchWriter // w, if it is one
	mu    sync.Mutex
	w     io.Writer
}

// NewHandler returns a Handler that writes to w, one call at a time and one
// record to a call. A nil opts means the defaults.
//
// If w is a [*buf.BatchWriter], it is flushed after each record at
// [slog.LevelError] or above.
func NewHandler(w io.Writer, opts *slog.HandlerOptions) *Handler {
	out := &output{w: w}
	out.batch, _ = w.(*buf.BatchWriter)
	if opts != nil {
		out.HandlerOptions = *opts
	}
	return &Handler{out: out}
}

// OnError returns a Handler like h that calls report with each error from the
// writer, as do the Handlers derived from it. The call is made on the goroutine
// that logged, with no lock held. report must not log through the returned
// Handler, since that can fail again.
func (h *Handler) OnError(report func(error)) *Handler {
	derived := *h
	derived.onError = report
	return &derived
}

// Enabled reports whether records at level are written.
func (h *Handler) Enabled(_ context.Context, level slog.Level) bool {
	if h.out.Level == nil {
		return level >= slog.LevelInfo
	}
	return level >= h.out.Level.Level()
}

// WithAttrs returns a Handler that adds attrs to each record. They are encoded
// once, by this call.
func (h *Handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	if !slices.ContainsFunc(attrs, notEmptyGroup) {
		return h
	}
	e := newEncoder(h.out.ReplaceAttr)
	b, filled := e.attrs(h.enter(e, e.room), attrs)
	if filled {
		derived := *h
		derived.prefix = slices.Clone(b)
		derived.open = len(h.groups)
		h = &derived
	}
	e.release(b)
	return h
}

func notEmptyGroup(a slog.Attr) bool {
	return a.Value.Kind() != slog.KindGroup || len(a.Value.Group()) > 0
}

// WithGroup returns a Handler that puts later attributes in an object called name.
func (h *Handler) WithGroup(name string) slog.Handler {
	if name == "" && behavior.LogIgnoresUnnamedGroup {
		return h
	}
	derived := *h
	derived.groups = append(slices.Clip(h.groups), name)
	return &derived
}

// enter appends the prefix, and opens the groups that follow it.
func (h *Handler) enter(e *encoder, b []byte) []byte {
	if e.replace != nil {
		e.path = append(e.names[:0], h.groups...)
	}
	if len(h.prefix) > 0 {
		b = append(b, h.prefix...)
	}
	for _, name := range h.groups[h.open:] {
		b = openGroup(b, name)
	}
	return b
}

// Handle writes r. It returns only the writer's errors: a value that cannot be
// encoded, or whose method panics, is written as a string that says so.
func (h *Handler) Handle(_ context.Context, r slog.Record) error {
	e := newEncoder(h.out.ReplaceAttr)
	b := e.builtIns(append(e.room, '{'), &r, h.out.AddSource)

	start := len(b)
	open := len(h.groups)
	filled := false
	b = h.enter(e, b)
	for a := range r.Attrs {
		var kept bool
		b, kept = e.attr(b, a.Key, a.Value)
		filled = filled || kept
	}
	if !filled { // take back the groups that would be empty
		b = b[:start+len(h.prefix)]
		open = h.open
	}
	for range open + 1 {
		b = closeGroup(b)
	}
	b[len(b)-1] = '\n'

	err := h.out.write(b, r.Level)
	e.release(b)
	if err != nil && h.onError != nil {
		h.onError(err)
	}
	return err
}

func (o *output) write(line []byte, level slog.Level) error {
	if o.batch != nil { // it has its own lock
		_, err := o.batch.Write(line)
		if level < slog.LevelError {
			return err
		}
		// err may be about an earlier batch, and this line must still go out.
		return errors.Join(err, o.batch.Flush())
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	_, err := o.w.Write(line)
	return err
}
