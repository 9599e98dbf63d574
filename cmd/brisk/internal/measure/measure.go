// Package measure is "brisk bench": it checks and times JSON libraries on a
// user's documents, and on their own type if they name one.
package measure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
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
	Peers         bool
	ProfileDir    string
	Benchstat     string
	Time          time.Duration // for each library in each direction

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A subject is a row of the tables: a library in a worker.
type subject struct {
	name    string
	library string // its name within the worker
	worker  worker
	program string // that the worker runs; empty for this process
	problem string // why it is not timed

	rounds    map[harness.Direction][]harness.Round
	firstCall map[harness.Direction]time.Duration
}

var directions = []harness.Direction{harness.Decode, harness.Encode}

// A session is one run of the command.
type session struct {
	Config
	progress *progress
	docs     []document
	timed    []document // the documents, or a sample if there are very many
	title    string     // what they are decoded into
	platform string
	subjects []*subject // encoding/json comes first, and brisk second
	notes    []string
}

// Run checks the libraries, times them and prints the results.
func Run(ctx context.Context, c Config) (err error) {
	s := &session{Config: c, progress: newProgress(c.Stderr)}
	defer s.progress.clear()
	if s.docs, err = readDocuments(s.Files, s.Stdin); err != nil {
		return err
	}
	s.timed = thin(s.docs, maxTimedBytes)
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
	for _, step := range []func(context.Context) error{s.check, s.timeRounds, s.timeFirstCalls} {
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
	s.platform = fmt.Sprintf("%s %s/%s, %s kernels", runtime.Version(), runtime.GOOS, runtime.GOARCH, vector.Name())
	for _, name := range []string{harness.Std, harness.Brisk} {
		s.subjects = append(s.subjects, &subject{name: name, library: name, worker: w})
	}
}

// load hands docs to each worker.
func (s *session) load(docs []document) error {
	loaded := map[worker]bool{}
	for _, sub := range s.sound() {
		if !loaded[sub.worker] {
			loaded[sub.worker] = true
			if _, err := sub.worker.do(loadRequest(docs)); err != nil {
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
	if err := s.load(s.docs); err != nil {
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
		case sub.library == harness.Std:
			return fmt.Errorf("%s: does not fit %s: %s%s", doc.place(v.Line, v.Column), s.title, v.Problem, s.listHint(doc, v))
		case sub.library == harness.Brisk:
			return fmt.Errorf("%s: %s differs from encoding/json, which is a fault in brisk: it %s", doc.place(0, 0), sub.name, v.Problem)
		default:
			sub.problem = fmt.Sprintf("%s: %s", doc.place(0, 0), v.Problem)
		}
	}
	return s.load(s.timed)
}

func (s *session) noteVerdict(sub *subject, v harness.Verdict) {
	if v.Zero == len(s.docs) {
		s.notes = append(s.notes, fmt.Sprintf("Every document decodes to the zero value. Is %s the right type?", s.title))
	}
	if v.Unsteady > 0 && sub == s.subjects[1] {
		s.notes = append(s.notes, fmt.Sprintf("%s could not be compared: encoding/json itself gives another result each time.",
			count(v.Unsteady, "document")))
	}
}

// listHint speaks to the commonest mistake: a file that is an array of the type.
func (s *session) listHint(doc document, v harness.Verdict) string {
	if doc.text[0] != '[' || v.Line != 1 || v.Column != 1 {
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
