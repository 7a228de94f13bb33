package command

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// ExecuteProcess makes FlowFiles of a command's output.
var ExecuteProcess = component.Source(nifiPackage+"ExecuteProcess",
	"Runs a command and makes a FlowFile of its output, or one every so often if it goes on running.", executeProcess)

const processDetails = `Each scheduled run starts the command. One that writes nothing makes no FlowFile. Standard error is logged as
warnings, up to 10 lines a second, and so is an exit status other than 0. A run until idle runs the command once, to its end.

With a Batch Duration there is one command at a time, and a FlowFile has whole lines; only a line of more than 16 MB may be
divided. Under back pressure, and between scheduled runs, the command is made to wait. Output that is not yet committed
cannot be had again after a crash, so have the command write to a file and use TailFile where no line may be lost.

When the processor is stopped or edited, the command is ended with its children: at once with a Batch Duration, otherwise
after 3 seconds. What it had written still makes a FlowFile, with ` + "`command.status`" + `, even under back pressure or between
scheduled runs. Only terminating the processor discards it.

` + commonDetails

var errNoOutput = errors.New("the command wrote nothing")

type executor struct {
	spec                          *component.Spec
	program, arguments, directory *component.Expression[string]
	batch                         *component.Property[time.Duration]
	redirect                      *component.Property[bool]
	delimiter, mimeType           *component.Property[string]
	success                       *component.Relationship
	variables                     []string

	// following is held by the one task that takes a batch from running.
	following sync.Mutex
	running   atomic.Pointer[follower]
}

func executeProcess(s *component.Spec) component.SourceFunc {
	e := &executor{spec: s}
	e.program = component.Expr(s, "Command", component.NonEmpty, "The program: a path, or a name to look for in Runnel's PATH.").Environment()
	e.arguments = component.Expr(s, "Command Arguments", component.String,
		"The arguments, parted by the delimiter, tabs or line breaks once expressions are evaluated. Double quotes keep text together, and are dropped.").
		Optional().Environment()
	e.batch = component.Prop(s, "Batch Duration", component.Duration,
		"For a command that goes on running: how long to gather lines for a FlowFile, from the first of them.").Optional()
	e.redirect = component.Prop(s, "Redirect Error Stream", component.Bool, "Whether standard error joins the output.").Default("false").Optional()
	e.directory = component.Expr(s, "Working Directory", workingDirectory, "Where the command runs. It is made if it is missing.").Optional().Environment()
	e.delimiter = component.Prop(s, "Argument Delimiter", delimiterKind, "The character between arguments.").Default(" ")
	e.mimeType = component.Prop(s, "MIME Type", component.NonEmpty, "The value of mime.type, unless there is a Batch Duration.").
		Optional().Formerly("Output MIME type")
	dynamic := component.DynamicProp(s, "Environment variable", component.String, "Sets the variable for the command.")
	e.success = s.Relationship("success", "The command's output.")
	s.Writes("command", "The program.")
	s.Writes("command.arguments", "The text of Command Arguments, if that is set.")
	s.Writes("command.status", "The exit status, only if it is not 0 or the command was ended. With a Batch Duration, only on a FlowFile during which it exited.")
	s.Writes("mime.type", "The value of MIME Type, if that applies.")
	s.Tags("command", "process", "execute", "source", "script", "shell")
	s.Details(processDetails)
	s.Endless(func() bool { return e.running.Load() == nil })
	s.Unfinished(func() bool { return e.running.Load() != nil })
	s.Validate(func() error {
		var problems []error
		for _, entry := range dynamic.All() {
			text, err := variable(entry.Name, entry.Value.Get())
			e.variables, problems = append(e.variables, text), append(problems, err)
		}
		return errors.Join(problems...)
	})
	s.Verify(findStep, func(context.Context, expression.Attributes) (string, error) {
		return verifyProgram(e.program, e.directory, nil)
	})
	s.OnStop(e.abandon)
	return func(ctx context.Context, out component.Emitter) error {
		pass := e.runWhole
		if e.batch.IsSet() {
			pass = e.runBatch
		}
		if err := pass(ctx, out); !errors.Is(err, errNoOutput) {
			return err
		}
		return nil
	}
}

// job is an invocation with what its FlowFiles say of it.
type job struct {
	invocation
	shown string
}

// outcome is how a job went.
type outcome struct {
	status int
	// ended is whether the processor's stop cut it short.
	ended bool
	err   error
}

func (e *executor) newJob() (*job, error) {
	program, programErr := e.program.Eval(nil)
	directory, directoryErr := e.directory.Eval(nil)
	text, err := e.arguments.Eval(nil)
	j := &job{invocation{program: program, directory: directory, variables: e.variables}, text}
	if text != "" {
		j.arguments = split(text, e.delimiter.Get())
	}
	return j, cmp.Or(programErr, directoryErr, err)
}

// run runs a job, which may go on for as long as patience once the processor is to stop.
func (e *executor) run(ctx context.Context, j *job, patience time.Duration) outcome {
	ctx, done := untilOverdue(ctx, e.spec.Stopping(), patience)
	defer done()
	complaints := &lineLog{log: e.spec.Log()}
	if !e.redirect.Get() {
		j.errors = complaints
	}
	status, err := j.run(ctx)
	complaints.flush()
	switch {
	case errors.Is(err, errStopped):
		if patience > 0 {
			e.spec.Log().Warn("the command was ended because the processor stopped", "command", j.program)
		}
		return outcome{status: status, ended: true}
	case err == nil && status != 0:
		e.spec.Log().Warn("the command failed", "command", j.program, "status", status)
	}
	return outcome{status: status, err: err}
}

func (e *executor) describe(f component.FlowFile, j *job, how outcome) {
	f.Set("command", j.program)
	if e.arguments.IsSet() {
		f.Set("command.arguments", j.shown)
	}
	if how.status != 0 || how.ended {
		f.Set("command.status", strconv.Itoa(how.status))
	}
	if e.mimeType.IsSet() && !e.batch.IsSet() {
		f.Set("mime.type", e.mimeType.Get())
	}
}

func (e *executor) runWhole(ctx context.Context, out component.Emitter) error {
	j, err := e.newJob()
	if err != nil {
		return err
	}
	return out.Emit(e.success, func(f component.FlowFile) error {
		j.output, j.bulky = f.Write(), true
		how := e.run(ctx, j, stopPatience)
		if how.err != nil || f.Size() == 0 {
			return cmp.Or(how.err, errNoOutput)
		}
		e.describe(f, j, how)
		return nil
	})
}
