package harness

import (
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
)

// ReplyMark starts each line of output that holds a reply. Other lines come
// from the user's code.
const ReplyMark = "brisk-bench-reply "

// Serve answers requests from standard input until that ends. Replies are lines
// of JSON. Requests are in gob, and the reply to [Load] is a constant, so that
// encoding/json is still cold for [FirstCall].
func Serve(newTarget func() any) {
	runtime.MemProfileRate = 0
	w, requests := Worker{New: newTarget}, gob.NewDecoder(os.Stdin)
	for {
		var req Request
		if requests.Decode(&req) != nil {
			return
		}
		line := []byte("{}")
		if reply := w.Do(req); req.Action != Load {
			line, _ = json.Marshal(reply) // it holds nothing that can fail
		}
		fmt.Printf("\n%s%s\n", ReplyMark, line)
	}
}

// profile samples the processor, and then records every allocation of one pass.
func (w *Worker) profile(lib Library, req Request) error {
	if _, err := w.time(lib, req.Direction, 0); err != nil { // not the first call's work
		return err
	}
	err := writeFile(req.CPUFile, func(f io.Writer) error {
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		_, err := w.time(lib, req.Direction, req.Length)
		return err
	})
	if err != nil {
		return err
	}
	return writeFile(req.AllocFile, func(f io.Writer) error {
		runtime.GOMAXPROCS(1)
		err := w.pass(lib, req.Direction, new(Round)) // refills the pools
		runtime.MemProfileRate = 1
		err = errors.Join(err, w.pass(lib, req.Direction, new(Round)))
		runtime.GC() // publishes the records
		return errors.Join(err, pprof.Lookup("allocs").WriteTo(f, 0))
	})
}

func writeFile(path string, write func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
