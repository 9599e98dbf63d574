package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/briskgo/brisk/bench/workload"
)

const (
	// liveHeap stands for the rest of a service. With none, the collector would
	// run every few calls.
	liveHeap = 32 << 20
	rounds   = 10
)

// A row holds the results of all libraries, in the order of its operation: brisk, the standard library, the others.
type row struct {
	operation, workload string
	cells               []cell
}

type cell struct {
	library   *workload.Library
	err       error   // why it was not timed
	speed     float64 // MB/s
	allocated float64 // bytes for one pass over the workload
}

func measure(op workload.Operation, w workload.Workload, budget time.Duration) (row, error) {
	data, err := w.Load()
	if err != nil {
		return row{}, err
	}
	r := row{op.Name, w.Name, make([]cell, len(op.Libraries))}
	jobs := make([]*workload.Job, len(r.cells))
	for i, lib := range op.Libraries {
		r.cells[i].library = lib
		jobs[i], r.cells[i].err = op.Prepare(lib, data)
	}
	if r.brisk().err != nil {
		return row{}, r.brisk().err
	}
	runtime.GC()
	times, allocated := make([][]float64, len(jobs)), make([][]float64, len(jobs))
	for range rounds {
		for _, i := range rand.Perm(len(jobs)) {
			if jobs[i] == nil {
				continue
			}
			seconds, bytes, roundErr := timeRound(jobs[i], budget/rounds)
			times[i], allocated[i], err = append(times[i], seconds), append(allocated[i], bytes), errors.Join(err, roundErr)
		}
	}
	for i, job := range jobs {
		if job != nil {
			r.cells[i].speed = float64(job.Bytes) / 1e6 / trimmedMean(times[i])
			r.cells[i].allocated = slices.Min(allocated[i]) // without the refilling of pools
		}
	}
	return r, err
}

// timeRound returns the seconds and allocated bytes of an average pass.
func timeRound(job *workload.Job, length time.Duration) (seconds, bytes float64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	passes, start := 0.0, time.Now()
	for err == nil && (passes == 0 || time.Since(start) < length) {
		err = job.Run()
		passes++
	}
	seconds = time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	return seconds / passes, float64(after.TotalAlloc-before.TotalAlloc) / passes, err
}

// trimmedMean drops the best and the worst round. A median would also drop the
// rounds in which the collector ran.
func trimmedMean(samples []float64) float64 {
	slices.Sort(samples)
	sum := 0.0
	for _, s := range samples[1 : len(samples)-1] {
		sum += s
	}
	return sum / float64(len(samples)-2)
}

func (r row) brisk() cell { return r.cells[0] }
func (r row) std() cell   { return r.cells[1] }

func (r row) fastestPeer() cell {
	return slices.MaxFunc(r.cells[1:], func(a, b cell) int { return cmp.Compare(a.speed, b.speed) })
}

func (r row) lead() float64    { return r.brisk().speed / r.fastestPeer().speed }
func (r row) overStd() float64 { return r.brisk().speed / r.std().speed }

// columns names the row's libraries, as the head of a table does.
func (r row) columns() string {
	var names strings.Builder
	for _, c := range r.cells {
		fmt.Fprintf(&names, " %9s |", c.library.Name)
	}
	return names.String()
}

// group names the rows that are averaged together.
func (r row) group() string {
	if !strings.HasSuffix(r.operation, "marshal") { // the others have few workloads
		return r.operation
	}
	if strings.HasPrefix(r.workload, "any-") {
		return r.operation + ", any"
	}
	return r.operation + ", typed"
}

// split cuts rows into the runs that have the same key.
func split(rows []row, key func(row) string) [][]row {
	var runs [][]row
	for i, r := range rows {
		if i == 0 || key(r) != key(rows[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], r)
	}
	return runs
}

func geometricMean(rows []row, of func(row) float64) float64 {
	sum := 0.0
	for _, r := range rows {
		sum += math.Log(of(r))
	}
	return math.Exp(sum / float64(len(rows)))
}
