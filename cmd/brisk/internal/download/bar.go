package download

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/briskgo/brisk/fetch"
)

const (
	barSteps = 1000

	// barWindow is the number of drawings over which rates are averaged.
	barWindow = 50
)

// A bar shows progress on a terminal. Sizes are unknown until each download
// starts, so it counts files, and those in progress by the share received.
type bar struct {
	view    *progressbar.ProgressBar
	input   *input
	total   int // 0 if only reading the input will tell
	samples []sample

	mu       sync.Mutex
	received int64
	shares   map[int]float64 // by request ID
}

type sample struct {
	at       time.Time
	received int64
	files    float64
}

func newBar(w io.Writer, in *input) *bar {
	return &bar{
		input:   in,
		total:   in.count(),
		samples: []sample{{at: time.Now()}},
		shares:  map[int]float64{},
		view: progressbar.NewOptions(barSteps,
			progressbar.OptionSetWriter(w),
			progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
		),
	}
}

func (b *bar) update(p fetch.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.received += p.New
	if p.Size > 0 {
		b.shares[p.ID] = float64(p.Have) / float64(p.Size)
	}
}

// forget drops a request that has its result.
func (b *bar) forget(id int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.shares, id)
}

func (b *bar) sample(done int) sample {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := sample{time.Now(), b.received, float64(done)}
	for _, share := range b.shares {
		s.files += share
	}
	return s
}

// draw shows the bar, given the number of results so far.
func (b *bar) draw(done int) {
	total, known := b.total, true
	if total == 0 {
		total, known = b.input.seen()
	}
	then, now := b.samples[0], b.sample(done)
	b.samples = append(b.samples[max(0, len(b.samples)-barWindow):], now)

	// The view draws nothing more once it has been full.
	_ = b.view.Set(min(barSteps-1, int(barSteps*now.files/float64(max(1, total)))))
	b.view.Describe(describe(then, now, done, total, known))
}

// describe returns the text beside the bar, with rates taken from then to now.
func describe(then, now sample, done, total int, known bool) string {
	seconds := now.at.Sub(then.at).Seconds()
	rate := Size(float64(now.received-then.received) / seconds)
	if !known {
		return fmt.Sprintf("%d/%d+ files, %v/s", done, total, rate)
	}
	text := fmt.Sprintf("%d/%d files, %v/s", done, total, rate)
	left := (float64(total) - now.files) * seconds / (now.files - then.files)
	if left >= 0 && left < (1000*time.Hour).Seconds() { // false if nothing moves
		text += fmt.Sprintf(", %v left", time.Duration(left+0.5)*time.Second)
	}
	return text
}

func (b *bar) clear() { _ = b.view.Clear() }
