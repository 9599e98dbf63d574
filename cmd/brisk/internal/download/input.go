package download

import (
	"fmt"
	"io"
	"iter"
	"os"
	"sync"

	"github.com/briskgo/brisk/fetch"
)

// An input is the URLs of the command line, followed by those of the lists.
//
// Request IDs number the arguments and then the lines of all the lists in one
// sequence, so that a result leads back to its line at no cost in memory.
type input struct {
	urls  []string
	lists []*list
	sums  *checksums // nil unless requests must have a digest

	mu    sync.Mutex
	read  int // entries so far
	ended bool
}

type list struct {
	name   string
	r      io.Reader
	file   *os.File // nil for standard input
	offset int      // the ID before that of its first line; -1 until it is reached
}

// A position is a line of a list. It is zero for an argument.
type position struct {
	list string
	line int
}

// A badEntry is an argument or a line that did not become a request.
type badEntry struct {
	at  position
	url string // fit to be shown; empty if the line could not be read
	err error
}

func openInput(c *Config, sums *checksums) (*input, error) {
	in := &input{urls: c.URLs, sums: sums}
	for _, path := range c.Lists {
		l := &list{name: "standard input", r: c.Stdin, offset: -1}
		if path != "-" {
			f, err := os.Open(path)
			if err != nil {
				in.close()
				return nil, fmt.Errorf("reading the list: %w", err)
			}
			l.name, l.r, l.file = path, f, f
		}
		in.lists = append(in.lists, l)
	}
	return in, nil
}

func (in *input) close() {
	for _, l := range in.lists {
		if l.file != nil {
			l.file.Close()
		}
	}
}

// requests yields the good entries, and passes the others to bad.
func (in *input) requests(bad func(badEntry)) iter.Seq[fetch.Request] {
	return func(yield func(fetch.Request) bool) {
		id := 0
		more := true
		// offer passes on the entry that has the current ID.
		offer := func(e entry) bool {
			in.locked(func() { in.read++ })
			if e.err != nil {
				bad(badEntry{at: in.locate(id), err: e.err})
				return true
			}
			if err := in.sums.apply(&e.request); err != nil {
				bad(badEntry{at: in.locate(id), url: fetch.Redact(e.request.URL), err: err})
				return true
			}
			e.request.ID = id
			more = yield(e.request)
			return more
		}

		for _, u := range in.urls {
			id++
			if !offer(entry{request: fetch.Request{URL: u}}) {
				return
			}
		}
		for _, l := range in.lists {
			in.locked(func() { l.offset = id })
			err := readList(l.r, func(e entry) bool {
				id = l.offset + e.line
				return offer(e)
			})
			if err != nil {
				bad(badEntry{at: position{l.name, id - l.offset + 1}, err: err})
			}
			if !more {
				return
			}
		}
		in.locked(func() { in.ended = true })
	}
}

func (in *input) locked(f func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	f()
}

// locate returns where the request with the given ID came from.
func (in *input) locate(id int) (at position) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, l := range in.lists {
		if l.offset >= 0 && id > l.offset {
			at = position{l.name, id - l.offset}
		}
	}
	return at
}

// seen returns the number of entries read so far, and whether that is all.
func (in *input) seen() (n int, all bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.read, in.ended
}

// count returns the number of entries, or 0 if a list cannot be read twice.
func (in *input) count() int {
	n := len(in.urls)
	for _, l := range in.lists {
		if l.file == nil {
			return 0
		}
		info, err := l.file.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return 0
		}
		err = readLines(io.NewSectionReader(l.file, 0, info.Size()), func(textLine) bool {
			n++
			return true
		})
		if err != nil {
			return 0
		}
	}
	return n
}
