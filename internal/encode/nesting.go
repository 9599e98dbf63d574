package encode

import (
	"reflect"
	"unsafe"

	"github.com/briskgo/brisk/internal/failure"
	"github.com/briskgo/brisk/internal/mem"
	"github.com/briskgo/brisk/internal/wire"
)

// nesting guards against values that are too deep or contain themselves.
type nesting struct {
	runs     int // calls of runWithin that are under way
	visiting map[visit]struct{}
	// nearMaxDepth says that the output may be too deep. A program opens several
	// levels at a time, so only its text can tell.
	nearMaxDepth bool
}

// A visit is to what a pointer, slice or map refers to.
type visit struct {
	target unsafe.Pointer
	length int
	holder reflect.Type // the pointer, slice or map; nil if there can be no cycle through it
}

const (
	// suspiciousLevel is where encoding/json starts to look for cycles, which
	// decides the type and the place that its error names.
	suspiciousLevel = 1000
	// carefulLevel is the first level from which one machine could get that deep.
	carefulLevel = suspiciousLevel - (maxCallers+1)*(maxFlattened+1)
)

// shallow reports whether it is too early to look for cycles or count levels.
func (e *Encoder) shallow() bool { return e.runs+e.level < carefulLevel }

// checksEachStep reports whether each pointer and slice must go through
// runWithin. Past the depth limit, where that does not apply, it is enough to
// look at each new machine, which takes much less stack.
func (e *Encoder) checksEachStep() bool { return !e.shallow() && e.level <= failure.MaxDepth }

// runWithin is run for values that v leads to.
func (e *Encoder) runWithin(b []byte, program *instr, first unsafe.Pointer, n int, v visit) []byte {
	e.runs++
	if e.shallow() {
		b = e.run(b, program, first, n)
	} else {
		b = e.runDeep(b, program, first, n, v)
	}
	e.runs--
	return b
}

func (e *Encoder) runDeep(b []byte, program *instr, first unsafe.Pointer, n int, v visit) []byte {
	if !e.checkLevel() {
		return b
	}
	// A loop of pointers and interfaces alone never raises the level.
	if v.holder == nil || e.level < suspiciousLevel && e.runs <= 4*suspiciousLevel {
		return e.run(b, program, first, n)
	}
	if _, again := e.visiting[v]; again {
		return e.failAtCycle(b, v)
	}
	outermost := e.visiting == nil
	if outermost {
		e.visiting = make(map[visit]struct{})
	}
	e.visiting[v] = struct{}{}
	b = e.run(b, program, first, n)
	delete(e.visiting, v)
	if outermost {
		e.visiting = nil
	}
	return b
}

// checkLevel fails and reports false if the output is surely too deep.
func (e *Encoder) checkLevel() bool {
	level := e.countedLevel()
	if level > failure.MaxDepth-2*maxFlattened {
		e.nearMaxDepth = true
	}
	if level > failure.MaxDepth {
		e.fail(nil, fault{Record: failure.Record{Kind: failure.TooDeep}})
	}
	return !e.failed()
}

// noteDepth is told of a value that was made elsewhere, without regard to the levels around it.
func (e *Encoder) noteDepth(value []byte) {
	mayBeTooDeep := e.level > 0 && e.level+len(value)/2 > failure.MaxDepth
	if mayBeTooDeep && wire.TooDeep(value, e.level) {
		e.nearMaxDepth = true
	}
}

func (e *Encoder) failAtCycle(b []byte, v visit) []byte {
	// A list starts with its address, so it can stand for a pointer or map too.
	holder := mem.MakeList(v.target, v.length)
	value := reflect.NewAt(v.holder, unsafe.Pointer(&holder)).Elem()
	if last := b[max(len(b)-1, 0):]; v.holder.Kind() != reflect.Pointer && string(last) != "," {
		b = b[:len(b)-1] // the bracket or brace that was written for it
	}
	return e.fail(b, fault{Record: failure.Record{Kind: failure.Cycle, Type: v.holder}, value: value})
}
