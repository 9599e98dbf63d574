// Package measure is "brisk bench": it checks and times JSON libraries on a
// user's documents, and on their own type if they name one. With [Compare] it times
// their own benchmarks instead, built by go and by "brisk test".
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
	"github.com/briskgo/brisk/internal/vector"
)

// Config is the command line.
type Config struct {
	Files         []string
	Type, Package string // without a Type, no harness is built
	Tags          string
	V2            *bool // whether to time json/v2; nil leaves that to what the package imports
	Peers         bool
	ProfileDir    string
	Benchstat     string
	Time          time.Duration // for each library in each direction

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// An api names the libraries for one version of the standard package.
type api struct{ standard, brisk, arena string }

var (
	v1 = api{harness.Std, harness.Brisk, harness.Arena}
	v2 = api{harness.StdV2, harness.BriskV2, harness.ArenaV2}
)

// A subject is a row of the tables: a library in a worker.
type subject struct {
	name    string
	library string // its name within the worker
	worker  worker
	program string // that the worker runs; empty for this process
	problem string // why it is not timed

	onlyDecodes bool

	rounds    map[harness.Direction][]harness.Round
	firstCall map[harness.Direction]time.Duration
}

var directions = []harness.Direction{harness.Decode, harness.Encode}

// A session is one run of the command.
type session struct {
	Config
	progress *progress
	api      api
	builder  *builder // nil without a Type
	docs     []document
	partial  bool   // the input goes on beyond docs
	title    string // what they are decoded into
	platform string
	subjects []*subject // the standard library comes first, and brisk second
	notes    []string
}

// Run checks the libraries, times them and prints the results.
func Run(ctx context.Context, c Config) (err error) {
	s := &session{Config: c, api: v1, progress: newProgress(c.Stderr)}
	defer s.progress.clear()
	if c.V2 != nil && *c.V2 {
		s.api = v2
	}
	s.docs, s.partial, err = readDocuments(s.Files, s.Stdin, maxInputBytes)
	if err != nil {
		return err
	}
	if s.Type == "" {
		s.useOwnTypes()
		return s.measure(ctx)
	}

	// Only a harness leaves anything to clean up. Until here a signal ends the program at once.
	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	stop, err := s.useHarness(ctx)
	defer stop()
	if err == nil {
		err = s.measure(ctx)
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

func (s *session) measure(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.findLibraries, s.check, s.timeRounds, s.timeFirstCalls} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.progress.clear()
	s.print(s.Stdout)
	if s.Benchstat != "" {
		if err := s.writeBenchstat(); err != nil {
			return err
		}
	}
	if s.ProfileDir != "" {
		return s.profile(ctx)
	}
	return nil
}

func (s *session) useOwnTypes() {
	w := &localWorker{harness.Worker{New: func() any { return new(any) }}}
	s.title = "any"
	if len(s.Files) == 0 {
		w.New, s.title = func() any { return new(ticket) }, "a built-in sample of structs"
	}
	s.platform = platform(runtime.Version(), runtime.GOOS, runtime.GOARCH, vector.Name())
	for _, name := range []string{s.api.standard, s.api.brisk} {
		s.subjects = append(s.subjects, &subject{name: name, library: name, worker: w})
	}
}

func platform(goVersion, goos, goarch, kernels string) string {
	return fmt.Sprintf("%s %s/%s, %s kernels", goVersion, goos, goarch, kernels)
}

// findLibraries sees what the harness could be built with, and adds the arena's row.
func (s *session) findLibraries(context.Context) error {
	brisk := s.subjects[1]
	reply, err := brisk.worker.do(harness.Request{Action: harness.List})
	if err != nil {
		return err
	}
	switch {
	case slices.Contains(reply.Libraries, s.api.brisk):
	case s.Type == "":
		return fmt.Errorf("json/v2 needs Go 1.27 or later, and this command was built with %s: install it anew, or use --type", runtime.Version())
	default:
		return fmt.Errorf("json/v2 needs Go 1.27 or later (this is %s), and a version of brisk that has it, in the vendor folder too if there is one", s.platform)
	}
	if slices.Contains(reply.Libraries, s.api.arena) {
		row := &subject{name: s.api.arena, library: s.api.arena, worker: brisk.worker, program: brisk.program, onlyDecodes: true}
		s.subjects = slices.Insert(s.subjects, 2, row)
	}
	return nil
}

// load hands the documents to each worker.
func (s *session) load() error {
	loaded := map[worker]bool{}
	for _, sub := range s.sound() {
		if !loaded[sub.worker] {
			loaded[sub.worker] = true
			if _, err := sub.worker.do(loadRequest(s.docs)); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadRequest(docs []document) harness.Request {
	req := harness.Request{Action: harness.Load}
	for _, doc := range docs {
		req.Docs = append(req.Docs, doc.text)
	}
	return req
}

// check stops the run if a document does not fit the type or brisk is wrong on
// it. A peer that is wrong only loses its figures.
func (s *session) check(context.Context) error {
	s.progress.stage("checking results", len(s.sound()))
	if err := s.load(); err != nil {
		return err
	}
	for _, sub := range s.sound() {
		reply, err := sub.worker.do(harness.Request{Action: harness.Check, Library: sub.library})
		if err != nil {
			return fmt.Errorf("checking %s: %w", sub.name, err)
		}
		s.progress.step()
		v := reply.Verdict
		doc := s.docs[v.Doc]
		switch {
		case v.Problem == "":
			s.noteVerdict(sub, v)
		case sub.library == s.api.standard:
			return fmt.Errorf("%s: does not fit %s: %s%s", doc.place(v.Line, v.Column), s.title, v.Problem, s.listHint(doc, v))
		case sub.library == s.api.brisk || sub.library == s.api.arena:
			return fmt.Errorf("%s: %s differs from %s, which is a fault in brisk: it %s", doc.place(0, 0), sub.name, s.api.standard, v.Problem)
		default:
			sub.problem = fmt.Sprintf("%s: %s", doc.place(0, 0), v.Problem)
		}
	}
	return nil
}

func (s *session) noteVerdict(sub *subject, v harness.Verdict) {
	if v.Zero == len(s.docs) {
		s.notes = append(s.notes, fmt.Sprintf("Every document decodes to the zero value. Is %s the right type?", s.title))
	}
	if v.Unsteady > 0 && sub == s.subjects[1] {
		s.notes = append(s.notes, fmt.Sprintf("%s could not be compared: %s itself gives another result each time.",
			count(v.Unsteady, "document"), s.api.standard))
	}
}

// listHint speaks to the commonest mistake: a file that is an array of the type.
func (s *session) listHint(doc document, v harness.Verdict) string {
	atStart := v.Line == 1 && v.Column == 1 || s.api == v2 && !strings.Contains(v.Problem, " within ")
	if doc.text[0] != '[' || !atStart {
		return ""
	}
	return fmt.Sprintf("; try --type '[]%s'", s.Type)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
