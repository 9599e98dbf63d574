package released

import (
	"bytes"
	"io"
	"strconv"
	"sync"
	"unsafe"

	"github.com/briskgo/brisk/buf"
	"github.com/briskgo/brisk/vet/testdata/released/wrap"
)

var (
	pool  sync.Pool
	cache = map[string][]byte{}
)

type reply struct {
	body []byte
	code int
}

type encoder struct {
	out, input []byte
	scratch    [64]byte
}

func (e *encoder) reset() { e.out = e.out[:0] }

func (e *encoder) free() { // want free:`releases\[-1\]`
	e.reset()
	recycle(e)
}

var spare chan *encoder

func recycle(e *encoder) { // want recycle:`releases\[0\]`
	select {
	case spare <- e:
	default:
		pool.Put(e)
	}
}

func used(w io.Writer) {
	b := pool.Get().(*bytes.Buffer)
	pool.Put(b)
	w.Write(b.Bytes()) // want `b is used after its release on line 48; release after the last use`
	b.Reset()
}

func viewUsed(w io.Writer) {
	b := wrap.Get()
	line := bytes.TrimSpace(b.Bytes()[1:])
	wrap.Put(b)
	w.Write(line) // want `line is used after the release of b`
}

func forgotToReturn(w io.Writer, err error) {
	b := wrap.Get()
	if err != nil {
		wrap.Put(b)
	}
	b.WriteTo(w) // want `b is used after`
}

func nextRound(lines []string) {
	b := wrap.Get()
	for _, line := range lines {
		b.WriteString(line) // want `b is used after`
		wrap.Put(b)
	}
}

func slicePointer(n int64) []byte {
	p := pool.Get().(*[]byte)
	b := strconv.AppendInt((*p)[:0], n, 10)
	*p = b
	pool.Put(p)
	return b // want `b is used after the release of p`
}

func returned() []byte {
	b := wrap.Get()
	defer wrap.Put(b)
	return b.Bytes() // want `b.Bytes\(\) is returned, but is not valid after the release of b`
}

func returnedAsString() string {
	b := wrap.Get()
	defer func() {
		b.Reset()
		pool.Put(b)
	}()
	return unsafe.String(unsafe.SliceData(b.Bytes()), b.Len()) // want `is returned`
}

func returnedAsReader() io.Reader {
	b := wrap.Get()
	defer wrap.Put(b)
	return bytes.NewReader(b.Bytes()) // want `is returned`
}

func returnedByName() (out []byte) {
	b := wrap.Get()
	defer wrap.Put(b)
	out = b.Bytes()
	return // want `out is returned`
}

func returnedInStruct() *reply {
	b := wrap.Get()
	r := &reply{body: b.Bytes()}
	wrap.Put(b)
	r.code = 200
	return r // want `r is returned`
}

func returnedField() []byte {
	e := pool.Get().(*encoder)
	defer e.free()
	return e.out // want `e.out is returned`
}

func returnedArray() []byte {
	e := pool.Get().(*encoder)
	defer e.free()
	return e.scratch[:4] // want `is returned`
}

func returnedInList(n int) [][]byte {
	var all [][]byte
	for range n {
		b := wrap.Get()
		all = append(all, b.Bytes())
		wrap.Put(b)
	}
	return all // want `all is returned`
}

func (r *reply) stored() {
	b := wrap.Get()
	r.body = b.Bytes() // want `r.body keeps pooled memory past the release of b .*; store a copy`
	wrap.Put(b)
}

func storedInMap(key string) {
	b := wrap.Get()
	defer wrap.Put(b)
	cache[key] = b.Bytes() // want `cache\[key\] keeps pooled memory`
}

func sent(ch chan []byte) {
	b := wrap.Get()
	defer wrap.Put(b)
	ch <- b.Bytes() // want `another goroutine may read`
}

func sentThenReleased(ch chan reply) {
	b := wrap.Get()
	ch <- reply{body: b.Bytes()} // want `another goroutine may read this memory after the release of b`
	wrap.Put(b)
}

func inGoroutine(w io.Writer) {
	b := wrap.Get()
	defer wrap.Put(b)
	go func() { b.WriteTo(w) }() // want `another goroutine may read`
}

func releasedUnderAnotherName() []byte {
	p := pool.Get().(*[]byte)
	b := *p
	defer pool.Put(&b)
	return *p // want `is returned`
}

func twice(failed bool) {
	b := wrap.Get()
	defer wrap.Put(b)
	if failed {
		wrap.Put(b) // want `b is released twice`
	}
}

func deferredInTheWrongOrder() {
	b := wrap.Get()
	defer b.Reset() // want `deferred calls run last to first`
	defer pool.Put(b)
}

type conn struct{ pending *bytes.Buffer }

func (c *conn) field() int {
	pool.Put(c.pending)
	return c.pending.Len() // want `c.pending is used after`
}

func inClosure() func() []byte {
	return func() []byte {
		b := wrap.Get()
		defer wrap.Put(b)
		return b.Bytes() // want `is returned`
	}
}

func briskReturned(r io.Reader) ([]byte, error) {
	b, err := buf.ReadAll(r, 0, 1<<20)
	if err != nil {
		return nil, err
	}
	defer b.Release()
	return b.Bytes(), nil // want `is returned`
}

func briskEmptied() string {
	b := buf.Get(10)
	b.Release()
	return b.String() // want `b is used after`
}

func briskViewOutlivesReuse(w io.Writer) {
	b := buf.Get(10)
	old := b.Bytes()
	b.Release()
	b.WriteString("new")
	w.Write(old) // want `old is used after`
}
