package workload

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestBriskGivesStdResults(t *testing.T) {
	for _, op := range Operations {
		for _, w := range op.Workloads {
			data, err := w.Load()
			if err != nil {
				t.Fatal(err)
			}
			if _, err := op.Prepare(op.Libraries[0], data); err != nil {
				t.Errorf("%s/%s: %v", op.Name, w.Name, err)
			}
		}
	}
}

func TestWrongResultsAreRefused(t *testing.T) {
	data, err := Named("orders").Load()
	if err != nil {
		t.Fatal(err)
	}
	wrong := &Library{
		Unmarshal: func([]byte, any) error { return nil },
		Marshal: func(v any) ([]byte, error) {
			b, err := json.Marshal(v)
			return bytes.Replace(b, []byte("true"), []byte("false"), 1), err
		},
	}
	for _, op := range []Operation{Unmarshal, Marshal} {
		if _, err := op.Prepare(wrong, data); err == nil {
			t.Errorf("%s accepted a wrong result", op.Name)
		}
	}
}

func TestSizedIsAboutItsSize(t *testing.T) {
	data, err := Sized(1).Load()
	if err != nil {
		t.Fatal(err)
	}
	if n := len(data.Docs[0]); n < 900_000 || n > 1_100_000 {
		t.Errorf("got %d bytes", n)
	}
}
