package measure

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/briskgo/brisk/cmd/brisk/internal/measure/harness"
	"github.com/briskgo/brisk/json"
)

// A worker carries out the harness's requests, here or in another process.
type worker interface {
	do(harness.Request) (harness.Reply, error)
}

func replyError(reply harness.Reply) (harness.Reply, error) {
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}

type localWorker struct{ harness.Worker }

func (w *localWorker) do(req harness.Request) (harness.Reply, error) { return replyError(w.Do(req)) }

// A process is a running harness program.
type process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	output   *bufio.Reader
	stderr   tail
}

func start(ctx context.Context, program string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, program)}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, time.Second
	stdin, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests, p.output = gob.NewEncoder(stdin), bufio.NewReader(stdout)
	return p, p.cmd.Start()
}

func (p *process) do(req harness.Request) (reply harness.Reply, err error) {
	// The user's code may be printing, so output is read while the request is sent.
	sent := make(chan error, 1)
	go func() { sent <- p.requests.Encode(req) }()
	for {
		line, err := p.output.ReadBytes('\n')
		if err != nil {
			return reply, p.died()
		}
		if text, ok := bytes.CutPrefix(line, []byte(harness.ReplyMark)); ok {
			if err := errors.Join(<-sent, json.Unmarshal(text, &reply)); err != nil {
				return reply, err
			}
			return replyError(reply)
		}
	}
}

func (p *process) died() error {
	_ = p.cmd.Wait() // the state says more than the error
	return fmt.Errorf("the harness, which runs the package's init functions too, stopped with %v\n%s",
		p.cmd.ProcessState, bytes.TrimSpace(p.stderr))
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()
}

// doOnce carries out one request on docs in a new process.
func doOnce(ctx context.Context, program string, docs []document, req harness.Request) (harness.Reply, error) {
	p, err := start(ctx, program)
	if err != nil {
		return harness.Reply{}, err
	}
	defer p.stop()
	if _, err := p.do(loadRequest(docs)); err != nil {
		return harness.Reply{}, err
	}
	return p.do(req)
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const limit = 8 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-limit):]
	return len(p), nil
}
