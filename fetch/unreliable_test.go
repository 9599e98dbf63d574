package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// In these tests every request meets a fault at random, and files keep changing.
// Whatever is reported as complete must be one whole edition.

const unreliableFiles, editions = 60, 3

var impatient = Options{Retries: 1, RetryDelay: time.Microsecond}

func edition(file, n int) []byte { return content(fmt.Sprint(file, "/", n), 1+file*2500) }

// editionOf returns the edition of a file that starts with b, or nil.
func editionOf(file int, b []byte) []byte {
	for n := range editions {
		if whole := edition(file, n); bytes.HasPrefix(whole, b) {
			return whole
		}
	}
	return nil
}

// okWriter calls a range a 200.
type okWriter struct{ http.ResponseWriter }

func (w okWriter) WriteHeader(code int) {
	if code == http.StatusPartialContent {
		code = http.StatusOK
	}
	w.ResponseWriter.WriteHeader(code)
}

// serveUnreliably gives a third of its files tags, a third dates, and a third nothing.
func serveUnreliably(t *testing.T) *testServer {
	var mu sync.Mutex
	random, current := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	return serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		file, _ := strconv.Atoi(r.URL.Path[1:])
		mu.Lock()
		if random.IntN(4) == 0 {
			current[file] = random.IntN(editions)
		}
		n, fault, at := current[file], random.IntN(9), random.IntN(unreliableFiles*1000)
		mu.Unlock()

		if at%3 != 0 {
			w = cutAfter(w, at)
		}
		switch fault {
		case 0:
			w.WriteHeader(http.StatusTooManyRequests)
			return
		case 1:
			r.Header.Del("Range")
		case 2:
			r.Header.Del("If-Range")
		case 3:
			r.Header.Set("Range", strings.Replace(r.Header.Get("Range"), "0", "1", 1))
		case 4:
			w = okWriter{w}
		}
		var modified time.Time
		switch file % 3 {
		case 0:
			w.Header().Set("Etag", fmt.Sprintf(`"%d"`, n))
		case 1:
			modified = time.Unix(1e9+int64(n), 0)
		}
		http.ServeContent(w, r, "f.bin", modified, bytes.NewReader(edition(file, n)))
	})
}

func TestUnreliableServerToFiles(t *testing.T) {
	s, dir, opts := serveUnreliably(t), t.TempDir(), impatient
	for failed, runs := true, 0; failed; runs++ {
		if runs == 200 {
			t.Fatal("no end in sight")
		}
		opts.Refresh = runs < 5
		failed = opts.Refresh
		for _, err := range ToFiles(t.Context(), dir, numbered(s.URL+"/", unreliableFiles), opts) {
			failed = failed || err != nil
		}
	}
	files, _ := listFolder(t, dir)
	if len(files) != unreliableFiles {
		t.Errorf("%d files, want %d", len(files), unreliableFiles)
	}
	for file := range unreliableFiles {
		got := []byte(files[strconv.Itoa(file)])
		if len(got) == 0 || !bytes.Equal(got, editionOf(file, got)) {
			t.Errorf("file %d is none of its editions", file)
		}
	}
}

func TestUnreliableServerToStreams(t *testing.T) {
	s := serveUnreliably(t)
	whole, changed := 0, 0
	for req := range numbered(s.URL+"/", unreliableFiles) {
		res, err := readStream(t, req, quick)
		want := editionOf(req.ID, res.Body)
		switch {
		case want == nil || err == nil && !bytes.Equal(res.Body, want):
			t.Errorf("file %d: %d wrong bytes, %v", req.ID, len(res.Body), err)
		case err == nil:
			whole++
		case errors.Is(err, ErrChanged):
			changed++
		}
	}
	if whole < unreliableFiles/2 || changed == 0 {
		t.Errorf("%d streams were whole, and %d changed", whole, changed)
	}
}
