package wire

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/briskgo/brisk/internal/tables"
)

func checkTimeText(t *testing.T, text []byte) {
	var want time.Time
	err := want.UnmarshalText(text)
	got, ok := ParseTime(text)
	// Comparing the written form covers the zone, whose address may differ.
	if ok && (err != nil || !got.Equal(want) || got.String() != want.String() || (got.Location() == time.Local) != (want.Location() == time.Local)) {
		t.Fatalf("ParseTime(%q) = %v, want %v, %v", text, got, want, err)
	}
}

func TestTimes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 50000 {
		seconds := firstSecond - 1e9 + rng.Int64N(lastSecond-firstSecond+2e9)
		zones := []*time.Location{time.UTC, time.Local, time.FixedZone("", 900*rng.IntN(200)-90000), time.FixedZone("", rng.IntN(200)-100)}
		v := time.Unix(seconds, rng.Int64N(1e9)/int64(tables.Tens[rng.IntN(10)])*int64(tables.Tens[rng.IntN(4)])).In(zones[rng.IntN(len(zones))])
		want, err := v.MarshalJSON()
		got, ok := AppendTime(nil, v)
		if ok != (err == nil) || string(got) != string(want) {
			t.Fatalf("AppendTime(%v) = %s, %v; want %s, %v", v, got, ok, want, err)
		}
		if !ok {
			continue
		}
		text := want[1 : len(want)-1]
		if _, ok := ParseTime(text); !ok {
			t.Fatalf("ParseTime declines %s", text)
		}
		checkTimeText(t, text)
		text[rng.IntN(len(text))] = "0123456789:-+.,TZ z"[rng.IntN(19)]
		checkTimeText(t, text)
	}
}

func FuzzTimes(f *testing.F) {
	f.Add([]byte("2024-02-29T23:59:59.123456789-07:30"))
	f.Add([]byte("0000-01-01T00:00:00Z"))
	f.Fuzz(checkTimeText)
}
