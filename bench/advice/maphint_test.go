package advice

import "testing"

func BenchmarkMapHint(b *testing.B) { runPairs(b, mapHintPairs(b)) }
func TestMapHint(t *testing.T)      { checkPairs(t, mapHintPairs) }

func mapHintPairs(testing.TB) []pair {
	var labels map[string]string
	fill := func(m map[string]string) error {
		m["method"], m["route"], m["status"] = "GET", "/orders", "200"
		labels = m
		return nil
	}
	after := func() error { return fill(make(map[string]string, 3)) }
	outcome := func() any { return labels }
	return []pair{
		// 64 is the least hint that the check reports.
		{"hint-64", func() error { return fill(make(map[string]string, 64)) }, after, outcome},
		{"hint-1000", func() error { return fill(make(map[string]string, 1000)) }, after, outcome},
	}
}
