package download

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/briskgo/brisk/fetch"
)

// redrawEvery is how often buffered lines are written and the bar is drawn.
const redrawEvery = 100 * time.Millisecond

// A reporter prints results: to standard output as lines or JSON, and failures
// and the summary to standard error.
type reporter struct {
	config *Config
	input  *input
	bar    *bar // nil unless standard error is a terminal
	start  time.Time

	mu       sync.Mutex
	stdout   *bufio.Writer
	json     *json.Encoder // nil without --json
	plain    bool          // print a line for each file
	ticker   *time.Timer
	finished bool

	saved, existing, failed int
	bytes                   int64
}

// A line is one result, as --json prints it.
type line struct {
	URL      string `json:"url,omitempty"`
	List     string `json:"list,omitempty"`
	Line     int    `json:"line,omitempty"`
	Status   string `json:"status"`
	File     string `json:"file,omitempty"`
	Size     *int64 `json:"size,omitempty"`
	Resumed  int64  `json:"resumed,omitempty"`
	Attempts int    `json:"attempts"`
	Error    string `json:"error,omitempty"`
}

func newReporter(c *Config, in *input) *reporter {
	r := &reporter{config: c, input: in, start: time.Now(), stdout: bufio.NewWriterSize(c.Stdout, 64<<10)}
	// A bar would garble lines that go to the same terminal.
	if isTerminal(c.Stderr) && !c.Quiet && (!c.JSON || !isTerminal(c.Stdout)) {
		r.bar = newBar(c.Stderr, in)
	}
	if c.JSON {
		r.json = json.NewEncoder(r.stdout)
		r.json.SetEscapeHTML(false)
	}
	r.plain = !c.JSON && !c.Quiet && (r.bar == nil || !isTerminal(c.Stdout))
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ticker = time.AfterFunc(redrawEvery, r.redraw)
	return r
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (r *reporter) redraw() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished {
		return
	}
	r.stdout.Flush() // an error sticks, and finish reports it
	if r.bar != nil {
		r.bar.draw(r.saved + r.existing + r.failed)
	}
	r.ticker.Reset(redrawEvery)
}

// result reports a download, which failed unless failure is nil.
func (r *reporter) result(res fetch.Result, failure *fetch.Error) {
	if r.bar != nil {
		r.bar.forget(res.Request.ID)
	}
	at := r.input.locate(res.Request.ID)
	l := line{URL: fetch.Redact(res.Request.URL), List: at.list, Line: at.line, Attempts: res.Attempts}
	switch {
	case failure != nil:
		l.Status, l.Error = "failed", failure.Cause()
	case res.Existing:
		l.Status, l.File, l.Size = "existing", res.Name, &res.Size
	default:
		l.Status, l.File, l.Size, l.Resumed = "saved", res.Name, &res.Size, res.Resumed
	}
	r.print(&l)
}

// badEntry reports an argument or a line that did not become a request.
func (r *reporter) badEntry(e badEntry) {
	r.print(&line{URL: e.url, List: e.at.list, Line: e.at.line, Status: "failed", Error: e.err.Error()})
}

func (r *reporter) print(l *line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished { // standard input may deliver a line after an interrupt
		return
	}
	switch l.Status {
	case "failed":
		r.failed++
		r.printFailure(l)
	case "existing":
		r.existing++
	default:
		r.saved++
		r.bytes += *l.Size - l.Resumed
	}
	if r.json != nil {
		_ = r.json.Encode(l) // as in redraw
	} else if r.plain && l.File != "" {
		fmt.Fprintf(r.stdout, "%s\t%s\t%d\t%s\n", l.Status, l.File, *l.Size, l.URL)
	}
}

func (r *reporter) printFailure(l *line) {
	if r.bar != nil {
		r.bar.clear()
	}
	r.stdout.Flush() // keeps lines whole and in order where both streams are one file
	fmt.Fprintln(r.config.Stderr, "failed:", describeFailure(position{l.List, l.Line}, l.URL, l.Error))
}

// describeFailure puts before a cause as much as is known of where it arose.
func describeFailure(at position, url, cause string) string {
	if url != "" {
		cause = url + ": " + cause
	}
	if at.list != "" {
		cause = fmt.Sprintf("%s, line %d: %s", at.list, at.line, cause)
	}
	return cause
}

// finish prints the summary and returns the command's error. Stopped is the
// reason why the run ended early, if it did.
func (r *reporter) finish(stopped error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = true
	r.ticker.Stop()
	if r.bar != nil {
		r.bar.clear()
	}
	writeErr := r.stdout.Flush()
	total := r.saved + r.existing + r.failed
	if !r.config.Quiet && !r.config.JSON && (total > 0 || stopped == nil) {
		fmt.Fprintf(r.config.Stderr, "%d saved (%v in %v), %d already there, %d failed\n",
			r.saved, Size(r.bytes), time.Since(r.start).Round(10*time.Millisecond), r.existing, r.failed)
	}
	switch {
	case stopped != nil:
		return stopped
	case r.failed > 0:
		return fmt.Errorf("%d of %d downloads failed", r.failed, total)
	case writeErr != nil:
		return fmt.Errorf("printing the results: %w", writeErr)
	}
	return nil
}
