package gen_test

import (
	std "encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mailru/easyjson"

	"github.com/briskgo/brisk/bench/gen"
	"github.com/briskgo/brisk/bench/gen/methods"
	"github.com/briskgo/brisk/bench/workload"
	"github.com/briskgo/brisk/internal/layout"
	"github.com/briskgo/brisk/json"
)

// A way is a library, and the kind of type that it is given.
type way struct {
	workload.Library
	withMethods bool
}

// withoutGenerated makes its plans while the generated code is hidden.
var withoutGenerated = json.New()

var ways = []way{
	{Library: workload.Library{Name: "brisk", Marshal: withoutGenerated.Marshal, Unmarshal: withoutGenerated.Unmarshal}},
	{Library: workload.Library{Name: "brisk+gen", Marshal: json.Marshal, Unmarshal: json.Unmarshal}},
	{Library: workload.Library{
		Name:      "easyjson",
		Marshal:   func(v any) ([]byte, error) { return easyjson.Marshal(v.(easyjson.Marshaler)) },
		Unmarshal: func(data []byte, v any) error { return easyjson.Unmarshal(data, v.(easyjson.Unmarshaler)) },
	}},
	{Library: workload.Library{Name: "std", Marshal: std.Marshal, Unmarshal: std.Unmarshal}},
	{Library: workload.Library{Name: "std+methods", Marshal: std.Marshal, Unmarshal: std.Unmarshal}, withMethods: true},
}

type row struct {
	name, documents          string
	newPlain, newWithMethods func() any
}

func newOf[T any]() any { return new(T) }

var rows = []row{
	{"orders", "orders", newOf[gen.Order], newOf[methods.Order]},
	{"ticks", "short-rows", newOf[gen.Ticks], newOf[methods.Ticks]},
	{"tree", "any-golang", newOf[gen.SourceTree], newOf[methods.SourceTree]},
}

func BenchmarkUnmarshal(b *testing.B) { run(b, workload.Unmarshal) }
func BenchmarkMarshal(b *testing.B)   { run(b, workload.Marshal) }

// run lets the ways take turns, since some differ by less than a machine's
// speed drifts. It reports the median turn of each.
func run(b *testing.B, op workload.Operation) {
	for _, row := range rows {
		b.Run(row.name, func(b *testing.B) {
			jobs := prepare(b, op, row)
			speeds := make([][]float64, len(jobs))
			for b.Loop() {
				for _, i := range rand.Perm(len(jobs)) { // a turn pays for the garbage of the one before
					job := jobs[i]
					start, bytes := time.Now(), 0
					for ; time.Since(start) < 5*time.Millisecond; bytes += job.Bytes {
						check(b, job.Run())
					}
					speeds[i] = append(speeds[i], float64(bytes)/1e6/time.Since(start).Seconds())
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, way := range ways {
				slices.Sort(speeds[i])
				b.ReportMetric(speeds[i][len(speeds[i])/2], way.Name+"-MB/s")
			}
		})
	}
}

// TestResultsMatchStd relies on Prepare, which compares each library with encoding/json.
func TestResultsMatchStd(t *testing.T) {
	for _, row := range rows {
		prepare(t, workload.Unmarshal, row)
		prepare(t, workload.Marshal, row)
	}
}

// prepare returns a job for each way.
func prepare(t testing.TB, op workload.Operation, row row) (jobs []*workload.Job) {
	loaded, err := workload.Named(row.documents).Load()
	check(t, err)
	catalog := layout.Catalog.Load()
	for _, way := range ways {
		data := &workload.Data{New: row.newPlain, Docs: loaded.Docs}
		if way.withMethods {
			data.New = row.newWithMethods
		}
		for _, doc := range data.Docs {
			v := data.New()
			check(t, std.Unmarshal(doc, v))
			data.Values = append(data.Values, v)
		}
		if way.Name == "brisk" { // its plans are made in this first use
			layout.Catalog.Store(nil)
		}
		job, err := op.Prepare(&way.Library, data)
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
