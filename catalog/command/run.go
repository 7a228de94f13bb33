package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// stopPatience is how long a command may go on once its processor is to stop, and
	// termPatience how long it then has to heed the request to end. Together they stay
	// below the 10 seconds that work gets when Runnel exits.
	stopPatience = 3 * time.Second
	termPatience = 2 * time.Second
	// pipePatience bounds the wait for a pipe that a process outside the command keeps open.
	pipePatience = time.Second

	maxOutput  = 100 << 30
	bufferSize = 256 << 10
)

var (
	errStopped = errors.New("the processor was stopped")
	errTooMuch = fmt.Errorf("the command wrote more than the limit of %d GB", maxOutput>>30)

	buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}
)

// invocation is one run of a command.
type invocation struct {
	program   string
	arguments []string
	directory string
	// variables are added to the environment, each as NAME=VALUE.
	variables []string

	// input may be nil. It is read on another goroutine than the one that writes output.
	input  io.Reader
	output io.Writer
	// errors may be nil, to join the output. It can be written to even after the
	// run, by a process that the command left in the background.
	errors io.Writer
	// bulky says that much data will pass, and unbounded that the output has no limit.
	bulky, unbounded bool
}

// untilOverdue returns a context that also ends a while after stopping is closed.
func untilOverdue(parent context.Context, stopping <-chan struct{}, patience time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		select {
		case <-stopping:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(patience):
			cancel(errStopped)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (in *invocation) command() (*exec.Cmd, error) {
	if in.directory != "" {
		if err := os.MkdirAll(in.directory, fs.ModePerm); err != nil {
			return nil, fmt.Errorf("the working directory cannot be made: %w", err)
		}
	}
	if i := slices.IndexFunc(in.arguments, func(a string) bool { return strings.Contains(a, "\x00") }); i >= 0 {
		return nil, fmt.Errorf("argument %d holds a NUL character", i+1)
	}
	cmd := exec.Command(in.program, in.arguments...)
	cmd.Dir = in.directory
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), isRunnels), in.variables...)
	return cmd, nil
}

// isRunnels picks out the variables that configure Runnel, among them its passwords and keys.
func isRunnels(entry string) bool {
	const prefix = "RUNNEL_"
	return len(entry) >= len(prefix) && strings.EqualFold(entry[:len(prefix)], prefix)
}

// run returns the exit status. If ctx ends, or input or output fails, it ends the
// command with its children and returns that cause too.
func (in *invocation) run(ctx context.Context) (status int, err error) {
	// Linux ties the command's life to the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	p, err := in.start()
	if err != nil {
		return 0, fmt.Errorf("the command did not start: %w", err)
	}
	defer p.family.release()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	exited, ended := make(chan struct{}), make(chan struct{})
	leaveAlone := context.AfterFunc(ctx, func() {
		defer close(ended)
		p.end(exited)
	})
	var feeding sync.WaitGroup
	if in.input != nil {
		feeding.Go(func() {
			// After a failed read the pipe stays open, or the command would take a part for the whole.
			if readErr, _ := pump(p.stdin, in.input, false); readErr != nil {
				abort(readErr)
			} else {
				p.stdin.Close()
			}
		})
	}
	complained := make(chan struct{})
	go func() {
		defer close(complained)
		if in.errors != nil {
			_, _ = pump(in.errors, p.stderr, false) // what was read so far is all there is to tell
			p.stderr.Close()
		}
	}()

	if readErr, writeErr := pump(in.output, p.stdout, !in.unbounded); readErr != nil || writeErr != nil {
		abort(cmp.Or(writeErr, readErr))
	}
	p.stdout.Close()
	// Until now the command was not reaped, so its number could not pass to a stranger.
	waitErr := p.cmd.Wait()
	close(exited)
	if !leaveAlone() {
		<-ended
		err = context.Cause(ctx)
	}
	p.stdin.Close()
	if feeding.Wait(); err == nil && !errors.Is(context.Cause(ctx), errStopped) {
		err = context.Cause(ctx)
	}
	select {
	case <-complained:
	case <-time.After(pipePatience):
	}
	if p.cmd.ProcessState == nil {
		return 0, cmp.Or(err, waitErr)
	}
	return exitStatus(p.cmd.ProcessState), err
}

// process is a command that has started, with Runnel's ends of its pipes. Those not in use are nil.
type process struct {
	cmd                   *exec.Cmd
	family                *family
	stdin, stdout, stderr *os.File
}

func (in *invocation) start() (*process, error) {
	cmd, err := in.command()
	if err != nil {
		return nil, err
	}
	p, err := in.launch(cmd)
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		// Java hands a script without a #! line to the shell, so flows from NiFi have such scripts.
		shell := exec.Command("/bin/sh", append([]string{"--", cmd.Path}, in.arguments...)...)
		shell.Dir, shell.Env = cmd.Dir, cmd.Env
		return in.launch(shell)
	case errors.Is(err, fs.ErrNotExist):
		// The system's error names the program even if what is missing is its interpreter.
		if _, missing := locate(in.program, in.directory); missing == nil {
			return nil, fmt.Errorf("%s exists, but its interpreter does not: check the #! line, which must not end in a Windows line break", in.program)
		}
	}
	return p, err
}

func (in *invocation) launch(cmd *exec.Cmd) (_ *process, err error) {
	p := &process{cmd: cmd}
	var stdin, stdout, stderr *os.File // the command's ends
	defer func() {
		closeAll(stdin, stdout, stderr)
		if err != nil {
			closeAll(p.stdin, p.stdout, p.stderr)
		}
	}()
	if p.stdout, stdout, err = os.Pipe(); err != nil {
		return nil, err
	}
	p.cmd.Stdout, p.cmd.Stderr = stdout, stdout
	if in.errors != nil {
		if p.stderr, stderr, err = os.Pipe(); err != nil {
			return nil, err
		}
		p.cmd.Stderr = stderr
	}
	if in.input != nil {
		if stdin, p.stdin, err = os.Pipe(); err != nil {
			return nil, err
		}
		p.cmd.Stdin = stdin
	}
	if in.bulky {
		widen(p.stdin)
		widen(p.stdout)
	}
	p.family, err = startFamily(p.cmd)
	return p, err
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close() // which a nil file allows
	}
}

// end ends the command and its children, and sees to it that the run returns.
func (p *process) end(exited <-chan struct{}) {
	p.family.terminate()
	select {
	case <-exited:
	case <-time.After(termPatience):
	}
	p.family.kill()
	select {
	case <-exited:
	case <-time.After(pipePatience):
		p.stdout.Close()
	}
}

// pump copies until the end of from, and tells whose fault an error is.
func pump(to io.Writer, from io.Reader, limited bool) (readErr, writeErr error) {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	for total := int64(0); readErr == nil && writeErr == nil; {
		var n int
		n, readErr = from.Read(buffer[:])
		if total += int64(n); limited && total > maxOutput {
			return nil, errTooMuch
		}
		if n > 0 {
			_, writeErr = to.Write(buffer[:n])
		}
	}
	if errors.Is(readErr, io.EOF) {
		readErr = nil
	}
	return readErr, writeErr
}
