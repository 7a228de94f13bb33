// Package flowtest runs flow tests, which docs/flow-tests.md describes.
//
// A test is wired into a [Rig], given a scratch directory and an HTTP stub, and played round by
// round on a [Target]. What each round leaves is checked against the test and kept as an
// [Outcome], so that the runs on two targets can also be compared with each other.
package flowtest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// timeLimit ends a test whose flow never comes to rest.
const timeLimit = 2 * time.Minute

// Target runs one rig, once.
type Target interface {
	// Start readies the rig. If it is not valid, the error is a [Refusal].
	Start(ctx context.Context, rig *Rig) error
	// Begin starts a round. Listeners are listening when it returns.
	Begin(ctx context.Context, byInlet map[string][]engine.Sample) error
	// End waits until the flow is at rest, and gives Out, Queued and Counters.
	End(ctx context.Context, goal Goal) (*Outcome, error)
	// Stop is always called. It returns the warnings and errors that the flow logged.
	Stop() (log string, err error)
}

// Goal is what a test expects of a round, for a target that cannot see for itself
// that nothing more will happen.
type Goal struct {
	Out, Queued int
	// Flush asks for part-filled bins to be merged.
	Flush bool
}

// Refusal is why a target will not run a rig.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Outcome is what one round left.
type Outcome struct {
	// Out is by the name of the outlet.
	Out      map[string][]engine.Sample
	Queued   int
	Counters map[string]int64
	// Failed is the FlowFiles that failed and ended inside the flow. Only Runnel gives it.
	Failed []Failure

	Files             map[string]File
	Requests, Replies []Message
}

// Failure is a FlowFile that failed, and was then terminated.
type Failure struct {
	// At is the path of the processor and the relationship where it ended.
	At, Reason string
}

// Result is how one test went.
type Result struct {
	File string
	Line int
	Name string
	// Failures is empty if the test passed.
	Failures flow.Problems
	// Log holds the warnings and errors that the flow logged.
	Log string

	// Broken is whether the test could not be run to its end.
	Broken bool
	Words  Words
	Rounds []*Outcome
}

// Run runs the test on a target.
func (c *Case) Run(ctx context.Context, catalog *plan.Catalog, target Target) Result {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("the flow did not come to rest within %v", timeLimit))
	defer cancel()
	r := &run{Result: Result{File: c.File, Line: c.Line, Name: c.Name}, target: target, server: c.Server, unordered: c.Unordered}
	var err error
	if r.world, err = newWorld(filepath.Dir(c.File), c.Server); err == nil {
		r.Words = r.world.Words
		r.abort(r.play(ctx, c, catalog))
		r.Log, err = target.Stop()
		err = errors.Join(err, r.world.close())
	}
	r.abort(err)
	r.Failures = inFile(c.File, r.Failures)
	return r.Result
}

// run is one test on one target.
type run struct {
	Result
	target    Target
	server    Server
	world     *world
	rig       *Rig
	unordered bool
}

func (r *run) fail(line int, format string, args ...any) {
	r.Failures.Add(flow.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

func (r *run) abort(err error) {
	if err == nil {
		return
	}
	r.Broken = true
	problems, ok := errors.AsType[flow.Problems](err)
	if !ok {
		problems = flow.Problems{{Line: r.Line, Message: err.Error()}}
	}
	r.Failures = append(r.Failures, problems...)
}

func at(line int, err error) error { return flow.Problems{{Line: line, Message: err.Error()}} }

func (r *run) play(ctx context.Context, c *Case, catalog *plan.Catalog) (err error) {
	d := &decoder{dir: filepath.Dir(c.File)}
	s := d.spec(d.expand(c.node, r.Words.replacer(), 0))
	if d.problems != nil {
		return d.problems
	}
	r.world.setResponses(s.Responses)
	if err := r.writeFiles(ctx, s.Files); err != nil {
		return err
	}
	if r.rig, err = newRig(s, d.dir, catalog); err != nil {
		return err
	}
	for _, each := range s.rounds() {
		for _, c := range each.Send {
			r.rig.Port, r.rig.Network = r.Words.Port, string(c.Over)
		}
	}
	if runs, err := r.start(ctx, s.Invalid); !runs {
		return err
	}
	for i, round := range s.rounds() {
		if i > 0 {
			if err := r.writeFiles(ctx, round.Files); err != nil {
				return err
			}
		}
		outcome, err := r.playRound(ctx, round)
		if err != nil {
			return err
		}
		r.Rounds = append(r.Rounds, outcome)
		r.check(round, outcome)
	}
	if r.Failures == nil && !slices.ContainsFunc(s.rounds(), func(each round) bool { return !each.blank() }) {
		r.fail(r.Line, `the test has no input and expects nothing; give it "in" or "out"`)
	}
	return nil
}

func (r *run) start(ctx context.Context, invalid *string) (runs bool, err error) {
	err = r.target.Start(ctx, r.rig)
	refusal, refused := errors.AsType[Refusal](err)
	switch {
	case err != nil && !refused:
		return false, err
	case invalid == nil && refused:
		r.fail(r.Line, "the configuration is refused: %s", refusal)
	case invalid == nil:
		return true, nil
	case !refused:
		r.fail(r.Line, "the configuration is valid, want it refused")
	case !strings.Contains(string(refusal), *invalid) && isRunnel(r.target):
		r.fail(r.Line, "want a refusal with %q, got: %s", *invalid, refusal)
	}
	return false, nil
}

func (r *run) writeFiles(ctx context.Context, files map[string]file) error {
	// A directory comes after what it holds, since its mode may forbid writing.
	for _, name := range slices.Backward(sortedKeys(files)) {
		if err := r.world.write(name, files[name]); err != nil {
			return at(files[name].line, err)
		}
	}
	if r.server == nil {
		return nil
	}
	return r.server.Load(ctx, r.Words.Place, r.Words.Dir)
}

func (r *run) playRound(ctx context.Context, round round) (*Outcome, error) {
	inputs := map[string][]engine.Sample{}
	for _, in := range round.In {
		inlet := r.rig.inletOf[in.To]
		if inlet == "" {
			return nil, at(in.line, errors.New(`"to" is for a test of a group`))
		}
		sample := engine.Sample{Attributes: in.Attributes, Content: in.data}
		inputs[inlet] = append(inputs[inlet], slices.Repeat([]engine.Sample{sample}, in.Count.orOne())...)
	}
	if err := r.target.Begin(ctx, inputs); err != nil {
		return nil, err
	}
	var replies []Message
	for _, c := range round.Send {
		reply, err := r.world.send(ctx, c)
		if err != nil {
			return nil, at(c.line, fmt.Errorf("sending to $TEST_PORT: %w", err))
		}
		replies = append(replies, reply)
	}
	outcome, err := r.target.End(ctx, round.goal())
	if err == nil && r.server != nil {
		err = r.server.Dump(ctx, r.Words.Place, r.Words.Dir)
	}
	if err != nil {
		return nil, err
	}
	outcome.Replies, outcome.Requests = replies, r.world.takeReceived()
	outcome.Files, err = r.world.files()
	return outcome, err
}

func (r round) goal() Goal {
	goal := Goal{Flush: r.Queued == nil}
	if r.Queued != nil {
		goal.Queued = *r.Queued
	}
	for _, outputs := range r.Out {
		for _, o := range outputs {
			goal.Out += o.Count.orOne()
		}
	}
	return goal
}

// lineOf returns where the expectations for an outlet start.
func (r round) lineOf(outlet string) int {
	if outputs := r.Out[outlet]; len(outputs) > 0 {
		return outputs[0].line
	}
	return r.line
}

// Sources returns the running processors that have no input.
func (r *Rig) Sources() (sources []*plan.Processor) {
	for p := range r.Processors.All() {
		if p.Checked != nil && p.State != flow.Disabled && !r.HasInput(p.ID) && p.Checked.Description.Input != component.InputRequired {
			sources = append(sources, p)
		}
	}
	return sources
}
