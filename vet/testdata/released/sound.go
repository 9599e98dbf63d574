package released

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/vet/testdata/released/wrap"
)

func copies() (string, []byte, []byte, []byte, []byte, int) {
	b := wrap.Get()
	defer wrap.Put(b)
	data := b.Bytes()
	return string(data), bytes.Clone(data), append([]byte(nil), data...), append(data[:0:0], data...), []byte(string(data)), len(data)
}

func copiedInPlace() []byte {
	b := wrap.Get()
	data := b.Bytes()
	data = bytes.Clone(data)
	wrap.Put(b)
	return data
}

func earlyExits(w io.Writer, err error, fatal bool) {
	b := wrap.Get()
	if fatal {
		wrap.Put(b)
		log.Fatal(err)
	}
	if w == nil {
		wrap.Put(b)
		return
	}
	b.WriteTo(w)
	wrap.Put(b)
}

func flagged(w io.Writer, small bool) {
	b, held := wrap.Get(), true
	if small {
		wrap.Put(b)
		held = false
	}
	if held {
		b.WriteTo(w)
	}
}

func oppositeConditions(w io.Writer, err error) {
	b := wrap.Get()
	if err != nil {
		wrap.Put(b)
	}
	if err == nil {
		b.WriteTo(w)
	}
}

func freshEachRound(all []*bytes.Buffer, mixed []any, ch chan *bytes.Buffer) {
	for _, b := range all {
		b.Reset()
		pool.Put(b)
	}
	for i := range mixed {
		switch b := mixed[i].(type) {
		case *bytes.Buffer:
			b.Reset()
			pool.Put(b)
		}
	}
	var b *bytes.Buffer
	for b = range ch {
		b.Reset()
		pool.Put(b)
	}
}

func replaced() int {
	b := wrap.Get()
	wrap.Put(b)
	if b != nil {
		b = wrap.Get()
	} else {
		b = new(bytes.Buffer)
	}
	return b.Len()
}

func detached() []byte {
	e := pool.Get().(*encoder)
	out := e.out
	e.out = nil
	e.free()
	return out
}

func callersOwnMemory(input []byte) ([]byte, [64]byte) {
	e := pool.Get().(*encoder)
	defer e.free()
	e.input = input
	return e.input[1:], e.scratch
}

func releasedOnFailureOnly() (b *bytes.Buffer, err error) {
	b = wrap.Get()
	defer func() {
		if err != nil {
			wrap.Put(b)
		}
	}()
	return b, nil
}

func handedOver() *bytes.Buffer {
	b := wrap.Get()
	defer func() { wrap.Put(b) }()
	kept := b
	b = nil
	return kept
}

func (r *reply) lent(w io.Writer) {
	b := wrap.Get()
	r.body = b.Bytes()
	w.Write(r.body)
	r.body = nil
	wrap.Put(b)
}

func sentAndAwaited(ch chan []byte, done chan bool) {
	b := wrap.Get()
	defer wrap.Put(b)
	ch <- b.Bytes()
	<-done
}

func sentOrReleased(ch chan *bytes.Buffer) {
	b := wrap.Get()
	select {
	case ch <- b:
	default:
		wrap.Put(b)
	}
}

func swapped(in, out []byte, results chan []byte) func(bool) {
	spare, kept := in, out
	return func(useInput bool) {
		if useInput {
			kept, spare = spare, kept
		}
		results <- kept
		pool.Put(spare)
	}
}

type node struct{ next *node }

func freeList() {
	for n := new(node); n != nil; {
		done := n
		n = n.next
		pool.Put(done)
	}
}

func (c *conn) open() { c.pending = wrap.Get() }

func (c *conn) reopened() int {
	pool.Put(c.pending)
	c.open()
	return c.pending.Len()
}

type counted struct{ refs int }

func (c *counted) unref() {
	if c.refs--; c.refs == 0 {
		pool.Put(c)
	}
}

func stillReferenced(c *counted) int {
	c.unref()
	return c.refs
}

func briskReused() string {
	b := buf.Get(10)
	defer b.Release()
	b.Release()
	b.Release()
	fmt.Fprint(b, "again")
	return b.String()
}
