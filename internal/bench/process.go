package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// A process is a child whose output goes to a file, so that the harness spends nothing on it.
type process struct {
	cmd          *exec.Cmd
	log          string
	began, ended time.Time
	// alive ends when the process does, and its cause says how.
	alive  context.Context
	exited chan struct{}
	err    error
}

// launch starts cmd, which must have a Dir. The caller defers kill.
func launch(ctx context.Context, cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, log: filepath.Join(cmd.Dir, "output.log"), exited: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr, p.began = log, log, time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	alive, end := context.WithCancelCause(ctx)
	p.alive = alive
	go func() {
		err := cmd.Wait()
		p.ended = time.Now()
		output := p.output()
		how := fmt.Errorf("%s ended with %v:\n%s", filepath.Base(cmd.Path), cmd.ProcessState, output[max(0, len(output)-2000):])
		if err != nil {
			p.err = how
		}
		end(how)
		close(p.exited)
	}()
	return p, nil
}

func (p *process) output() []byte {
	text, _ := os.ReadFile(p.log) // without it, the counts or the error that it would give are missed
	return text
}

// wait returns the time and usage of the whole life of the process.
func (p *process) wait() (outcome, error) {
	<-p.exited
	return outcome{elapsed: p.ended.Sub(p.began), usage: finalUsage(p.cmd.ProcessState)}, p.err
}

func (p *process) terminate() (outcome, error) {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return outcome{}, err
	}
	return p.wait()
}

func (p *process) kill() usage {
	_ = p.cmd.Process.Kill() // it may have ended already
	o, _ := p.wait()
	return o.usage
}
