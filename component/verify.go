package component

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/expression"
)

// VerifyFunc tries out one thing that a valid configuration needs from the world,
// and says what it found. An error fails the step, unless [Skip] made it. attributes
// are what the user gave in place of a FlowFile's.
//
// It may use properties, services and the network. It must change nothing, and bind
// no port. No OnStart hook has run, and no OnStop hook will.
type VerifyFunc func(ctx context.Context, attributes expression.Attributes) (found string, err error)

// Verify adds a step, named like "List the directory", to what runs when a user
// asks to verify a configuration. Steps run in order, each whatever came of the others.
func (s *Spec) Verify(name string, step VerifyFunc) {
	s.instance.Description.Verifies = append(s.instance.Description.Verifies, name)
	s.checks = append(s.checks, Check{name, step})
}

// Skip says why a verification step does not apply.
func Skip(format string, args ...any) error { return skipped(fmt.Sprintf(format, args...)) }

type skipped string

func (s skipped) Error() string { return string(s) }

// Check is a declared verification step.
type Check struct {
	Name string
	Run  VerifyFunc
}

// Checks returns the verification steps. They are for an instance that is never started.
func (in *Instance) Checks() []Check { return in.spec.checks }

// Outcome is how a verification step ended.
type Outcome string

// The outcomes, by NiFi's names.
const (
	Successful Outcome = "SUCCESSFUL"
	Failed     Outcome = "FAILED"
	Skipped    Outcome = "SKIPPED"
)

// Step is what one step of a verification found.
type Step struct {
	Name        string
	Outcome     Outcome
	Explanation string
}

// Step returns the step for what Run returned.
func (c Check) Step(found string, err error) Step {
	if why, ok := errors.AsType[skipped](err); ok {
		return Step{c.Name, Skipped, string(why)}
	}
	if err != nil {
		return Step{c.Name, Failed, err.Error()}
	}
	return Step{c.Name, Successful, found}
}
