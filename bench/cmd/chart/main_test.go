package main

import (
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/briskgo/brisk/bench/workload"
)

func TestPrintsAndDrawsTheSelectedRows(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "chart.svg")
	if err := run(&out, "^(marshal|token)/orders$", time.Millisecond, path); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Count(text, "/orders ") != 2 || !strings.Contains(text, "| marshal, typed") {
		t.Errorf("got\n%s", text)
	}
	svg, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &parsed); err != nil || !strings.Contains(strings.Join(parsed.Texts, "\n"), "token: ") {
		t.Errorf("got the texts %q, %v", parsed.Texts, err)
	}
}

func TestLeadIsOverTheFastestPeer(t *testing.T) {
	withSpeeds := func(speeds ...float64) (r row) {
		for i, lib := range workload.Libraries {
			r.cells = append(r.cells, cell{library: lib, speed: speeds[i]})
		}
		return r
	}
	rows := []row{withSpeeds(800, 50, 100, 0, 20, 90), withSpeeds(100, 200, 1, 1, 1, 1)}
	if got := geometricMean(rows, row.lead); math.Abs(got-2) > 1e-9 {
		t.Errorf("the mean of the leads 8 and 0.5 is %v, want 2", got)
	}
}
