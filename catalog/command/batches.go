package command

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"runnel.example/runnel/component"
)

// maxLine is how much of a line waits for its end.
const maxLine = 16 << 20

// follower is a command that runs across passes.
type follower struct {
	*job
	// lines has runs of whole lines. It has no buffer, so the command waits while no pass
	// takes them. Once it is closed, how is set.
	lines   chan []byte
	how     outcome
	partial []byte
	cancel  context.CancelCauseFunc
}

// Write takes the command's output.
func (w *follower) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end == 0 && len(w.partial) >= maxLine {
		end = len(p)
	}
	if end > 0 {
		w.lines <- append(w.partial, p[:end]...)
		w.partial = nil
	}
	w.partial = append(w.partial, p[end:]...)
	return len(p), nil
}

func (e *executor) follow(ctx context.Context) (*follower, error) {
	j, err := e.newJob()
	if err != nil {
		return nil, err
	}
	w := &follower{job: j, lines: make(chan []byte)}
	j.output, j.unbounded = w, true
	// The command outlives this pass, and abandon ends it at the latest.
	ctx, w.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		defer close(w.lines)
		defer w.cancel(nil)
		if w.how = e.run(ctx, j, 0); len(w.partial) > 0 {
			w.lines <- append(w.partial, '\n')
		}
	}()
	return w, nil
}

func (e *executor) stopping() bool {
	select {
	case <-e.spec.Stopping():
		return true
	default:
		return false
	}
}

// runBatch makes one FlowFile of the running command's lines, and starts a command if there is none.
func (e *executor) runBatch(ctx context.Context, out component.Emitter) (err error) {
	e.following.Lock()
	defer e.following.Unlock()
	w := e.running.Load()
	if w == nil {
		if e.stopping() {
			return nil
		}
		if w, err = e.follow(ctx); err != nil {
			return err
		}
		e.running.Store(w)
	}
	var how outcome
	err = out.Emit(e.success, func(f component.FlowFile) error {
		exited, err := e.gather(ctx, w, f.Write())
		if exited {
			how = w.how
			e.running.Store(nil)
		}
		if err != nil || f.Size() == 0 {
			return cmp.Or(err, errNoOutput)
		}
		e.describe(f, w.job, how)
		return nil
	})
	return cmp.Or(how.err, err)
}

// gather writes the lines of one batch. Once the processor is stopping there will
// be no other, so it goes on until the command has ended.
func (e *executor) gather(ctx context.Context, w *follower, to component.ContentWriter) (exited bool, err error) {
	var due <-chan time.Time
	for {
		select {
		case lines, open := <-w.lines:
			if !open {
				return true, nil
			}
			if _, err := to.Write(lines); err != nil {
				return false, err
			}
			if due == nil {
				due = time.After(e.batch.Get())
			}
		case <-due:
			if !e.stopping() {
				return false, nil
			}
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// abandon ends a command whose last pass failed or was not made, as when the processor is terminated.
func (e *executor) abandon() error {
	w := e.running.Swap(nil)
	if w == nil {
		return nil
	}
	w.cancel(errStopped)
	unread := 0
	for lines := range w.lines {
		unread += len(lines)
	}
	if unread > 0 {
		e.spec.Log().Warn("the processor could not finish its work, so some of the command's output is discarded", "bytes", unread)
	}
	return nil
}
