package unflushed

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
)

func local(f io.Writer) {
	w := bufio.NewWriter(f) // want `w is never flushed, so the end of its output is lost; call w.Flush`
	w.WriteString("a")
}

func printed(f io.WriteCloser) {
	defer f.Close()
	var w io.Writer = bufio.NewWriterSize(f, 1<<16) // want `w is never flushed`
	fmt.Fprintln(w, "a")
}

func nameless(f io.Writer) {
	fmt.Fprintln(bufio.NewWriter(f), "a") // want `keep it in a variable`
}

func header(w *bufio.Writer, depth int) {
	if w.WriteByte('#'); depth > 0 {
		header(w, depth-1)
	}
}

func throughHelper(f io.Writer) {
	w := bufio.NewWriter(f) // want `w is never flushed`
	header(w, 2)
}

type journal struct{ out, index *bufio.Writer }

func newJournal(f io.Writer) *journal {
	j := &journal{out: bufio.NewWriter(f)} // want `out is never flushed`
	j.index = bufio.NewWriter(f)
	return j
}

func (j *journal) add(s string) {
	j.out.WriteString(s)
	j.index.WriteString(s)
}

func (j *journal) close() error { return j.index.Flush() }

func deferred(f io.Writer) {
	w := bufio.NewWriter(f)
	defer w.Flush()
	w.WriteString("a")
}

func finish[T any](w *bufio.Writer, _ T) error { return w.Flush() }

func flushedByHelper(f io.Writer) error {
	w := bufio.NewWriter(f)
	w.WriteString("a")
	return finish(w, 1)
}

func returned(f io.Writer) io.Writer {
	w := bufio.NewWriter(f)
	w.WriteString("a")
	return w
}

func returnedByName(f io.Writer) (w *bufio.Writer) {
	w = bufio.NewWriter(f)
	w.WriteString("a")
	return
}

func adopted(f io.Writer) {
	w := bufio.NewWriter(f)
	w.WriteString("a")
	csv.NewWriter(w).Flush()
}

func unknownCode(f io.Writer, data io.WriterTo) {
	data.WriteTo(bufio.NewWriter(f))
}

func nothingToLose(f io.Writer) int {
	fmt.Fprint(bufio.NewWriter(io.Discard), "a")
	return bufio.NewWriter(f).Size()
}
