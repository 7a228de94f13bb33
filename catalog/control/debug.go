package control

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"runnel.example/runnel/component"
)

// DebugFlow misbehaves on request.
var DebugFlow = component.Transform(standard+"DebugFlow", "Succeeds, fails, rolls back and hangs as it is told to, for trying out a flow's handling of trouble.", declareDebug)

const debugDetails = `It answers each FlowFile in a cycle: so many times with success, then failure, a rollback, a rollback and a yield, a rollback with a penalty, and an exception. With no incoming connection it runs a second cycle: nothing, an exception, a yield. Both start again with the processor.

An exception is an error that names the class. Its FlowFile stays queued with a penalty, and the processor yields. If the cycle has neither success nor failure, every rollback is such an error, so that it does not spin and a run until idle ends.

The pause and the failure of @OnUnscheduled come just before those of @OnStopped, once all tasks have ended. A stop that takes longer than the grace period leaves the processor behind.` + testedWith

const maxStateEntries = 1_000_000

var className = component.NewKind("class name", func(text string) (string, error) {
	stray := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._$", r)
	}
	if text == "" || strings.ContainsFunc(text, stray) {
		return "", errors.New("must be the name of a class, such as java.lang.RuntimeException")
	}
	return text, nil
})

func declareDebug(s *component.Spec) component.TransformFunc {
	s.Tags("test", "debug", "utility", "state")
	s.Details(debugDetails)
	s.Stateful("The entries that Generate State Entries asks for.", component.Local, component.Cluster)
	times := func(name, initial, doc string) *component.Property[int] {
		return component.Prop(s, name+" Iterations", component.NonNegativeInt, doc).Default(initial)
	}
	class := func(name string) *component.Property[string] {
		return component.Prop(s, name+" Exception Class", className, "The class that the error names.").Default("java.lang.RuntimeException")
	}
	pause := func(name, doc string) *component.Property[time.Duration] {
		return component.Prop(s, name+" Pause Time", component.Duration, doc).Default("0 sec")
	}
	d := &debugger{}
	d.withInput.stages = []stage{
		{succeed, times("FlowFile Success", "1", "How many FlowFiles in a cycle go to success.")},
		{fail, times("FlowFile Failure", "0", "How many go to failure.")},
		{rollBack, times("FlowFile Rollback", "0", "How often one goes back to its queue.")},
		{yield, times("FlowFile Rollback Yield", "0", "How often one goes back, and the processor yields.")},
		{penalize, times("FlowFile Rollback Penalty", "0", "How often one goes back with a penalty.")},
		{throw, times("FlowFile Exception", "0", "How often one meets an exception.")},
	}
	d.class = class("FlowFile")
	d.withoutInput.stages = []stage{
		{succeed, times("No FlowFile Skip", "1", "How many runs in a cycle do nothing, when there is no incoming connection.")},
		{throw, times("No FlowFile Exception", "0", "How many of them meet an exception.")},
		{yield, times("No FlowFile Yield", "0", "How many of them yield.")},
	}
	d.classWithoutInput = class("No FlowFile")
	d.writes = times("Write", "0", "How often the content is replaced with random bytes.")
	d.size = component.Prop(s, "Content Size", component.DataSize, "How many bytes each of those writes has.").Default("1 KB")

	// misbehave declares the pause and the failure of one step of the life cycle.
	misbehave := func(name, when string, pause *component.Property[time.Duration]) func(context.Context) error {
		fails := component.Prop(s, "Fail When "+name+" Called", component.Bool, "Whether it fails "+when+".").Default("false").Formerly("Fail When " + name + " called")
		return func(ctx context.Context) error {
			if err := d.sleep(ctx, pause.Get()); err != nil || !fails.Get() {
				return err
			}
			return fmt.Errorf("it fails because %s is true", fails.Name())
		}
	}
	s.OnStart(misbehave("@OnScheduled", "to start", pause("@OnScheduled", "How long it takes to start.")))
	unscheduled := misbehave("@OnUnscheduled", "when it begins to stop", pause("@OnUnscheduled", "How long it pauses when it begins to stop."))
	stopped := misbehave("@OnStopped", "at the end of a stop", pause("@OnStopped", "How long it pauses at the end of a stop.").Environment())
	s.OnStop(func() error { return errors.Join(unscheduled(context.Background()), stopped(context.Background())) })

	d.pause = pause("OnTrigger", "How long each FlowFile, or each run without one, takes.")
	pause("CustomValidate", "How long validation takes.").Unsupported("validation is part of every edit, so a pause in it would hold up all edits of the flow")
	d.deaf = component.Prop(s, "Ignore Interrupts When Paused", component.Bool, "Whether a pause goes on when the processor is terminated.").Default("false")
	d.entries = component.Prop(s, "Generate State Entries", component.IntBetween(0, maxStateEntries), "How many entries of state it fills with random values each time. With 0 it leaves the state alone.").Default("0")
	d.scope = component.Prop(s, "State Scope", component.OneOf(string(component.Local), string(component.Cluster)), "The scope of those entries.").Default(string(component.Local))
	d.success = s.Relationship("success", "The FlowFiles that the cycle lets succeed.")
	d.failure = s.Relationship("failure", "The FlowFiles that the cycle lets fail.")
	s.WithoutInput(d.runEmpty)
	return d.answer
}
