// Package workload holds the documents, libraries and operations that the JSON
// benchmarks and the chart command time.
//
// A [Workload] is a set of documents and the Go type they decode into. An
// [Operation] turns a workload and a [Library] into a [Job], after checking the
// library's results against encoding/json's:
//
//	data, err := workload.Named("orders").Load()
//	job, err := workload.Unmarshal.Prepare(workload.Brisk, data)
//	err = job.Run()
package workload

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// A Workload is a named source of documents of one type.
type Workload struct {
	Name      string
	newTarget func() any
	documents func() ([][]byte, error)
}

// Data is a loaded workload.
type Data struct {
	New    func() any // makes a zero target
	Docs   [][]byte
	Values []any // Docs, as encoding/json decodes them
}

// All lists the workloads. Those named any-* decode into an empty interface.
var All = []Workload{
	generated[Order]("orders", 300, newOrder),
	generated[[]*issue]("github-issues", 8, many(10, newIssue)),
	generated[pod]("k8s-pods", 80, newPod),
	generated[[]audited]("embedding", 30, many(25, newAudited)),
	generated[[]payment]("marshalers", 30, many(25, newPayment)),
	generated[[]shipment]("times", 30, many(25, newShipment)),
	generated[[]contact]("nulls", 30, many(25, newContact)),
	generated[[]Tick]("short-rows", 10, many(500, newTick)),
	generated[[]survey]("long-keys", 20, many(20, newSurvey)),
	generated[tileMap]("small-ints", 15, newTileMap),
	generated[[][][]float64]("number-lists", 15, many(20, newOutline)),
	generated[float64]("bare-numbers", 500, (*faker).price),
	generated[[]Message]("non-latin", 20, many(25, newMessage)),
	generated[attachment]("bytes", 60, newAttachment),
	generated[[]map[string]any]("map-rows", 20, many(50, newRow)),
	generated[[]issueSummary]("unknown-fields", 8, many(10, newIssue)),
	sample("any-canada", "canada_geometry"),
	sample("any-citm", "citm_catalog"),
	sample("any-golang", "golang_source"),
	sample("any-escaped", "string_escaped"),
	sample("any-unicode", "string_unicode"),
	sample("any-fhir", "synthea_fhir"),
	sample("any-twitter", "twitter_status"),
}

// Named returns the workload of that name in [All], and panics if there is none.
func Named(name string) Workload {
	return All[slices.IndexFunc(All, func(w Workload) bool { return w.Name == name })]
}

// Sized returns a workload of one array of orders, about so many megabytes long.
func Sized(megabytes int) Workload {
	const ordersPerMegabyte = 1600
	return generated[[]Order](fmt.Sprintf("%dMB", megabytes), 1, many(megabytes*ordersPerMegabyte, newOrder))
}

// Load makes or reads the documents, and decodes them.
func (w Workload) Load() (*Data, error) {
	docs, err := w.documents()
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", w.Name, err)
	}
	data := &Data{New: w.newTarget, Docs: docs}
	for _, doc := range docs {
		v := data.New()
		if err := json.Unmarshal(doc, v); err != nil {
			return nil, fmt.Errorf("loading %s: %w", w.Name, err)
		}
		data.Values = append(data.Values, v)
	}
	return data, nil
}

// generated is a workload of count different documents that decode into a Target.
func generated[Target, Source any](name string, count int, draw func(*faker) Source) Workload {
	return Workload{name, func() any { return new(Target) }, func() (docs [][]byte, err error) {
		f := newFaker()
		docs = make([][]byte, count)
		for i := 0; i < count && err == nil; i++ {
			docs[i], err = json.Marshal(draw(f))
		}
		return docs, err
	}}
}

// sample is a workload of one of the documents that ship with the Go toolchain.
func sample(name, file string) Workload {
	return Workload{name, func() any { return new(any) }, func() ([][]byte, error) {
		doc, err := readSample(file)
		return [][]byte{doc}, err
	}}
}

func readSample(file string) ([]byte, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	// The folder's name differs between releases.
	pattern := filepath.Join(strings.TrimSpace(string(root)), "src/encoding/json/internal/jsontest/*", file+".json.zst")
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	packed, err := os.ReadFile(paths[0])
	if err != nil {
		return nil, err
	}
	unpacker, err := zstd.NewReader(nil)
	if err != nil {
		return nil, err
	}
	defer unpacker.Close()
	return unpacker.DecodeAll(packed, nil)
}
