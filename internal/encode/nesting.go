package encode

import (
	"encoding/json"
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/compat"
	"github.com/briskgo/brisk/internal/vector"
	"github.com/briskgo/brisk/internal/wire"
)

// nesting guards against values that are too deep or contain themselves.
type nesting struct {
	calls     int // of nest, now under way
	visiting  map[visit]struct{}
	nearLimit bool
}

// A visit is to what a pointer, slice or map of type holder refers to.
type visit struct {
	holder reflect.Type // nil if there can be no cycle through it
	target unsafe.Pointer
	length int
}

const (
	// suspiciousLevel is where encoding/json starts to look for cycles, which
	// decides the type that its error names.
	suspiciousLevel = 1000
	// kernelLevel is the last level from which the kernel cannot get that deep.
	kernelLevel = suspiciousLevel - vector.MaxFrames*(maxFlattened+1)
)

// shallow reports whether it is too early to look for cycles or count levels.
func (e *Encoder) shallow() bool { return e.calls+e.Level < kernelLevel }

// nest is run for the n values at first, which v leads to.
func (e *Encoder) nest(b []byte, prog *program, first unsafe.Pointer, n int, v visit) []byte {
	if e.calls++; e.shallow() {
		b = e.start(b, prog, first, n)
	} else {
		b = e.runDeep(b, prog, first, n, v)
	}
	e.calls--
	return b
}

func (e *Encoder) runDeep(b []byte, prog *program, first unsafe.Pointer, n int, v visit) []byte {
	if compat.V2 || e.style&Indented != 0 {
		if e.nearLimit = e.nearLimit || e.Level > compat.MaxDepth-2*maxFlattened; e.Level > compat.MaxDepth {
			e.err = errTooDeep
			return b
		}
	}
	// A loop of pointers and interfaces alone never raises the level.
	if v.holder != nil && (e.Level >= suspiciousLevel || e.calls > 4*suspiciousLevel) {
		if _, again := e.visiting[v]; again {
			e.err = &json.UnsupportedValueError{Str: "encountered a cycle via " + v.holder.String()}
			return b
		}
		if e.visiting == nil {
			e.visiting = make(map[visit]struct{})
			defer func() { e.visiting = nil }()
		}
		e.visiting[v] = struct{}{}
		defer delete(e.visiting, v)
	}
	useKernel := e.useKernel
	e.useKernel = false
	b = e.run(b, prog, first, n)
	e.useKernel = useKernel
	return b
}

// errTooDeep stops encoding until checkDepth words the error.
var errTooDeep error = &json.UnsupportedValueError{Str: "exceeded max depth"}

// checkDepth finds out from the output whether it went past the limit.
func (e *Encoder) checkDepth(b []byte) {
	e.nearLimit = false
	if !compat.V2 && e.err != nil && e.err != errTooDeep { //nolint:errorlint // never wrapped
		return // indenting comes after encoding there
	}
	if b = e.compact(b); wire.TooDeep(b, 0) {
		e.err = compat.SyntaxError(b)
	}
}
