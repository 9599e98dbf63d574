package gen

import (
	std "encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/mailru/easyjson"

	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/json"
)

var (
	plans     = json.New()
	libraries = []*workload.Library{
		{Name: "plans", Marshal: plans.Marshal, Unmarshal: plans.Unmarshal},
		{Name: "generated", Marshal: json.Marshal, Unmarshal: json.Unmarshal},
		{
			Name:      "easyjson",
			Marshal:   func(v any) ([]byte, error) { return easyjson.Marshal(v.(easyjson.Marshaler)) },
			Unmarshal: func(data []byte, v any) error { return easyjson.Unmarshal(data, v.(easyjson.Unmarshaler)) },
		},
	}
)

var rows = []struct {
	name, documents string
	newTarget       func() any
}{
	{"orders", "orders", func() any { return new(Order) }},
	{"ticks", "short-rows", func() any { return new(Ticks) }},
	{"tree", "any-golang", func() any { return new(SourceTree) }},
}

func BenchmarkUnmarshal(b *testing.B) { run(b, workload.Unmarshal) }
func BenchmarkMarshal(b *testing.B)   { run(b, workload.Marshal) }

// run lets the libraries take turns, since they differ by less than a machine's
// speed drifts. It reports the median turn of each.
func run(b *testing.B, op workload.Operation) {
	for _, row := range rows {
		b.Run(row.name, func(b *testing.B) {
			jobs := prepare(b, op, row.documents, row.newTarget)
			speeds := make([][]float64, len(jobs))
			for b.Loop() {
				for i, job := range jobs {
					start, bytes := time.Now(), 0
					for ; time.Since(start) < 5*time.Millisecond; bytes += job.Bytes {
						check(b, job.Run())
					}
					speeds[i] = append(speeds[i], float64(bytes)/1e6/time.Since(start).Seconds())
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, lib := range libraries {
				slices.Sort(speeds[i])
				b.ReportMetric(speeds[i][len(speeds[i])/2], lib.Name+"-MB/s")
			}
		})
	}
}

// TestResultsMatchStd relies on Prepare, which compares each library with encoding/json.
func TestResultsMatchStd(t *testing.T) {
	for _, row := range rows {
		prepare(t, workload.Unmarshal, row.documents, row.newTarget)
		prepare(t, workload.Marshal, row.documents, row.newTarget)
	}
}

func prepare(t testing.TB, op workload.Operation, documents string, newTarget func() any) (jobs []*workload.Job) {
	loaded, err := workload.Named(documents).Load()
	check(t, err)
	data := &workload.Data{New: newTarget, Docs: loaded.Docs}
	for _, doc := range data.Docs {
		v := newTarget()
		check(t, std.Unmarshal(doc, v))
		data.Values = append(data.Values, v)
	}
	catalog := layout.Catalog.Load()
	for _, lib := range libraries {
		if lib.Name == "plans" { // they are made in this first use
			layout.Catalog.Store(nil)
		}
		job, err := op.Prepare(lib, data)
		layout.Catalog.Store(catalog)
		check(t, err)
		jobs = append(jobs, job)
	}
	return jobs
}

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
