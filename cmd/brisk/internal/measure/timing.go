package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
)

const (
	// A round is at least one pass over the documents, so large input gets
	// fewer rounds, and beyond maxInputBytes its start stands for the rest.
	maxRounds, minRounds = 20, 6
	maxInputBytes        = 8 << 20

	firstCallRuns = 3
	confidence    = 0.95
)

func (s *session) sound() []*subject {
	return slices.DeleteFunc(slices.Clone(s.subjects), func(sub *subject) bool { return sub.problem != "" })
}

// rows returns the subjects that are timed in a direction.
func (s *session) rows(dir harness.Direction) []*subject {
	return slices.DeleteFunc(s.sound(), func(sub *subject) bool { return sub.onlyDecodes && dir != harness.Decode })
}

// timeRounds gives each library a short turn in each round, in random order, so
// that a change in the machine's speed falls on all alike.
func (s *session) timeRounds(ctx context.Context) error {
	s.progress.stage("timing", len(directions)*maxRounds)
	for _, sub := range s.sound() {
		sub.rounds = map[harness.Direction][]harness.Round{}
	}
	for _, dir := range directions {
		subjects := s.rows(dir)
		deadline := time.Now().Add(3 * s.Time * time.Duration(len(subjects)))
		for round := -1; round < minRounds || round < maxRounds && time.Now().Before(deadline); round++ {
			for _, i := range rand.Perm(len(subjects)) {
				sub := subjects[i]
				reply, err := sub.worker.do(harness.Request{Action: harness.Time, Library: sub.library, Direction: dir, Length: s.Time / maxRounds})
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return fmt.Errorf("timing %s: %w", sub.name, err)
				}
				if round >= 0 { // the one before warms up
					sub.rounds[dir] = append(sub.rounds[dir], reply.Round)
				}
			}
			if round >= 0 {
				s.progress.step()
			}
		}
	}
	return nil
}

// timeFirstCalls times one call on the smallest document in new processes, and
// keeps the fastest.
func (s *session) timeFirstCalls(ctx context.Context) error {
	if s.Type == "" {
		return nil
	}
	smallest := slices.MinFunc(s.docs, func(a, b document) int { return cmp.Compare(len(a.text), len(b.text)) })
	s.progress.stage("timing first calls", len(s.sound()))
	for _, sub := range s.sound() {
		sub.firstCall = map[harness.Direction]time.Duration{}
		for _, dir := range directions {
			if !slices.Contains(s.rows(dir), sub) {
				continue
			}
			times := make([]time.Duration, firstCallRuns)
			for i := range times {
				reply, err := doOnce(ctx, sub.program, []document{smallest}, harness.Request{Action: harness.FirstCall, Library: sub.library, Direction: dir})
				if err != nil {
					return fmt.Errorf("timing the first call of %s: %w", sub.name, err)
				}
				times[i] = reply.Round.Elapsed
			}
			sub.firstCall[dir] = slices.Min(times)
		}
		s.progress.step()
	}
	return nil
}

func megabytesPerSecond(r harness.Round) float64 { return float64(r.Bytes) / 1e6 / r.Elapsed.Seconds() }

// An estimate is a geometric mean and its confidence interval.
type estimate struct{ mean, low, high float64 }

// estimateOf uses the mean because a median would leave out the garbage
// collections, when they fall in fewer than half the rounds.
func estimateOf(values []float64) estimate {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	s := benchmath.AssumeNormal.Summary(benchmath.NewSample(logs, &benchmath.DefaultThresholds), confidence)
	return estimate{math.Exp(s.Center), math.Exp(s.Lo), math.Exp(s.Hi)}
}

func speed(rounds []harness.Round) float64 {
	speeds := make([]float64, len(rounds))
	for i, r := range rounds {
		speeds[i] = megabytesPerSecond(r)
	}
	return estimateOf(speeds).mean
}

// ratio compares two libraries round by round.
func ratio(rounds, base []harness.Round) estimate {
	ratios := make([]float64, len(rounds))
	for i, r := range rounds {
		ratios[i] = megabytesPerSecond(r) / megabytesPerSecond(base[i])
	}
	return estimateOf(ratios)
}

func (e estimate) String() string {
	if e.low <= 1 && 1 <= e.high {
		return "no clear difference"
	}
	return fmt.Sprintf("%.2fx (%.2f-%.2f)", e.mean, e.low, e.high)
}
