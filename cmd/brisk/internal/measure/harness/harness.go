// Package harness checks, times and profiles JSON libraries on one Go type.
//
// "brisk bench" uses a [Worker] directly for its own types. For a user's type
// it compiles this package's source into the user's package, and sends requests
// to [Serve] in that program. So the source may import only the standard library
// and the public JSON packages. It is compiled with the user's version of brisk, so
// what an older one lacks is in files that can be left out.
package harness

import (
	std "encoding/json"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/briskgo/brisk/json"
)

// A Library is a JSON package, set to behave as a standard one does.
type Library struct {
	Standard  string // the name of the library whose results it must have
	Marshal   func(any) ([]byte, error)
	Unmarshal func([]byte, any) error

	// MarshalSorted is set if Marshal writes a map's members in any order. It is for
	// comparing results, and is not timed.
	MarshalSorted func(any) ([]byte, error)
	// Reset is set if a result of Unmarshal is good only until it is called.
	Reset func()
	// Peer allows other spellings of escapes and numbers than the standard library's.
	Peer bool
}

// The names of libraries. Every harness has the first two.
const (
	Std   = "encoding/json"
	Brisk = "brisk"
	Arena = "brisk arena"

	StdV2   = "encoding/json/v2"
	BriskV2 = "brisk/v2"
	ArenaV2 = "brisk/v2 arena"
)

// libraries gains more from other files, one of which is added when peers are asked for.
var libraries = map[string]Library{
	Std:   {Standard: Std, Marshal: std.Marshal, Unmarshal: std.Unmarshal},
	Brisk: {Standard: Std, Marshal: json.Marshal, Unmarshal: json.Unmarshal},
}

// A Direction is what is timed.
type Direction string

// The directions.
const (
	Decode Direction = "Decode"
	Encode Direction = "Encode"
)

// An Action is what a [Request] asks for.
type Action int

// The actions. All but the first two work on the documents that were last loaded.
const (
	Load      Action = iota // take Docs
	List                    // name the libraries
	Check                   // compare Library's results with the standard one's
	Time                    // make whole passes for at least Length
	FirstCall               // time one call, in a process that has made none
	Profile                 // profile for Length into the files CPUFile and AllocFile
	Inspect                 // describe the decoded values
)

// A Request is one step of a measurement.
type Request struct {
	Action             Action
	Library            string
	Direction          Direction
	Docs               [][]byte
	Length             time.Duration
	CPUFile, AllocFile string
}

// A Reply holds the fields that belong to its request's action.
type Reply struct {
	Error     string // the request could not be carried out
	Libraries []string
	Verdict   Verdict
	Round     Round
	Shape     Shape
}

// A Round is the totals of a run of calls.
type Round struct {
	Elapsed           time.Duration
	Calls, Bytes      int64 // Bytes of JSON read or written
	Allocs, Allocated uint64
}

// A Worker carries out requests for one type.
type Worker struct {
	New func() any // returns a pointer to a zero value of the type

	docs   [][]byte
	values []any // docs, decoded when first needed
	heap   []byte
}

// Do carries out a request.
func (w *Worker) Do(req Request) (reply Reply) {
	lib := libraries[req.Library]
	var err error
	switch req.Action {
	case Load:
		w.docs, w.values = req.Docs, nil
	case List:
		reply.Libraries = slices.Sorted(maps.Keys(libraries))
	case Check:
		reply.Verdict = w.check(req.Library)
	case Time:
		reply.Round, err = w.time(lib, req.Direction, req.Length)
	case FirstCall:
		reply.Round, err = w.firstCall(req.Library, req.Direction)
	case Profile:
		err = w.profile(lib, req)
	case Inspect:
		err = w.decodeAll(libraries[lib.Standard])
		reply.Shape = inspect(w.values)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	return reply
}

func (w *Worker) decodeAll(lib Library) error {
	for _, doc := range w.docs[len(w.values):] {
		v := w.New()
		if err := lib.Unmarshal(doc, v); err != nil {
			return err
		}
		w.values = append(w.values, v)
	}
	return nil
}

// pass handles each document once, decoding into fresh targets.
//
//go:noinline
func (w *Worker) pass(lib Library, dir Direction, r *Round) (err error) {
	for i, doc := range w.docs {
		if dir == Decode {
			err = lib.Unmarshal(doc, w.New())
			if lib.Reset != nil {
				lib.Reset()
			}
		} else {
			doc, err = lib.Marshal(w.values[i])
		}
		if err != nil {
			return fmt.Errorf("a document that passed the check failed later: %w", err)
		}
		r.Calls++
		r.Bytes += int64(len(doc))
	}
	return nil
}

// PassFunction ends the name of the function under which all profiled work is done.
const PassFunction = "harness.(*Worker).pass"

// liveHeap stands for the rest of a service. With none, the collector would run
// every few calls.
const liveHeap = 16 << 20

// time runs on one processor, so that a library pays for the garbage collection
// that it causes instead of leaving that to an idle core.
func (w *Worker) time(lib Library, dir Direction, length time.Duration) (r Round, err error) {
	if dir == Encode {
		if err := w.decodeAll(libraries[lib.Standard]); err != nil {
			return r, err
		}
	}
	if w.heap == nil {
		w.heap = make([]byte, liveHeap)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	// The clock can cost as much as a small document, so it is read ever less often.
	for passes := 1; err == nil && (r.Elapsed == 0 || r.Elapsed < length); r.Elapsed = time.Since(start) {
		if r.Calls > 0 && r.Elapsed < length/16 {
			passes *= 2
		}
		for i := 0; i < passes && err == nil; i++ {
			err = w.pass(lib, dir, &r)
		}
	}
	runtime.ReadMemStats(&after)
	r.Allocs, r.Allocated = after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
	return r, err
}

func (w *Worker) firstCall(name string, dir Direction) (r Round, err error) {
	if dir == Encode { // another library makes the value, so that this one stays cold
		other := libraries[name].Standard
		switch name {
		case Std:
			other = Brisk
		case StdV2:
			other = BriskV2
		}
		if err := w.decodeAll(libraries[other]); err != nil {
			return r, err
		}
	}
	start := time.Now()
	err = w.pass(libraries[name], dir, &r)
	r.Elapsed = time.Since(start)
	return r, err
}
