package plan

import (
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/cron"
	"runnel.example/runnel/internal/flow"
)

// MaxConcurrentTasks is the most tasks that one processor may have.
const MaxConcurrentTasks = 1000

// Processor is a planned processor.
type Processor struct {
	*flow.Processor
	Extension

	// Period is the pause after each run, unless Cron is set.
	Period time.Duration
	Cron   *cron.Schedule
	Tasks  int
	// RunDuration caps how long a batch stays open. Zero leaves it to the engine.
	RunDuration                       time.Duration
	PenaltyFor, YieldFor, BackoffUpTo time.Duration
}

func (p *Plan) addProcessor(c *flow.Processor) {
	planned := &Processor{Processor: c, Tasks: max(1, c.ConcurrentTasks), RunDuration: time.Duration(c.RunDurationMillis) * time.Millisecond}
	p.Processors = p.Processors.With(c.ID, planned)
	p.configure(c, &planned.Extension)
	if planned.Checked == nil {
		return
	}
	planned.PenaltyFor = p.duration(c, "penalty duration", c.Penalty)
	planned.YieldFor = p.duration(c, "yield duration", c.Yield)
	planned.BackoffUpTo = p.duration(c, "maximum backoff period", c.MaxBackoff)
	if planned.Tasks > MaxConcurrentTasks {
		p.report(c, component.Invalid, "%d concurrent tasks is more than the limit of %d", planned.Tasks, MaxConcurrentTasks)
	}
	if planned.Checked.Description.Serial {
		planned.Tasks = 1
	}
	p.schedule(planned)
	p.checkInputs(c, planned.Checked.Description)
	p.checkRelationships(c, planned.Checked)
}

func (p *Plan) duration(c flow.Component, setting, text string) time.Duration {
	d, err := component.ParseDuration(text)
	if err != nil {
		p.report(c, component.Invalid, "%s: %v", setting, err)
	}
	return d
}

func (p *Plan) schedule(planned *Processor) {
	c, scope := planned.Processor, p.scopeOf(planned.GroupID)
	p.noteParameters(c, &planned.Extension, c.Schedule)
	text, err := expression.Substitute(c.Schedule, func(name string) (expression.Parameter, bool) {
		parameter, ok := scope.lookup(name)
		return parameter, ok && !parameter.Sensitive
	})
	switch {
	case err != nil:
	case c.Strategy != flow.CronDriven:
		planned.Period, err = component.ParseDuration(text)
	case p.Document.FromNiFi1(c):
		planned.Cron, err = cron.Parse(text, cron.Quartz)
	default:
		planned.Cron, err = cron.Parse(text, cron.Spring)
	}
	switch {
	case err != nil && c.Strategy != flow.CronDriven && len(strings.Fields(text)) >= 5:
		p.report(c, component.Invalid, "run schedule: %q is a cron expression, which needs the cron strategy (in YAML, the key cron)", text)
	case err != nil:
		p.report(c, component.Invalid, "run schedule: %v", err)
	case planned.Cron != nil && planned.Cron.Next(time.Unix(0, 0)).IsZero():
		p.report(c, component.Invalid, "run schedule: the cron expression %q names a day that never comes", text)
	}
}

// HasInput reports whether a connection from elsewhere ends at a component.
func (p *Plan) HasInput(id string) bool {
	for connection := range p.Document.Incoming(id) {
		if connection.SourceID != id {
			return true
		}
	}
	return false
}

func (p *Plan) checkInputs(c *flow.Processor, d *component.Description) {
	switch fed := p.HasInput(c.ID); {
	case d.Input == component.InputRequired && !fed:
		p.report(c, component.Invalid, "%s needs an incoming connection", d.Name)
	case d.Input == component.InputForbidden && fed:
		p.report(c, component.Invalid, "%s takes no incoming connection", d.Name)
	case fed && (c.ExecutionNode == flow.PrimaryNode || c.Strategy == flow.PrimaryNodeOnly):
		p.report(c, component.Invalid, "a processor with an incoming connection cannot run on the primary node only")
	}
}

func (p *Plan) checkRelationships(c *flow.Processor, instance *component.Instance) {
	// A configuration with problems may lack relationships that it would have.
	configured := p.Valid(c.ID)
	names := make([]string, len(instance.Relationships))
	for i, r := range instance.Relationships {
		names[i] = r.Name
	}
	handled := map[*component.Relationship]bool{}
	for _, name := range c.AutoTerminated {
		handled[instance.Relationship(name)] = true
	}
	for connection := range p.Document.Outgoing(c.ID) {
		for _, name := range connection.Relationships {
			r := instance.Relationship(name)
			if handled[r] = true; r == nil && configured {
				p.report(c, component.Invalid, "the connection to %q takes the relationship %q, which the processor lacks%s",
					p.Document.Path(connection.DestinationID), name, flow.Hint(name, names))
			}
		}
	}
	for _, name := range c.Retried {
		// NiFi keeps the names of removed dynamic relationships, so only a near miss counts.
		if hint := flow.Hint(name, names); instance.Relationship(name) == nil && hint != "" && instance.Description.Dynamic == nil {
			p.report(c, component.Invalid, "there is no relationship %q to retry%s", name, hint)
		}
	}
	for _, r := range instance.Relationships {
		if !handled[r] && !r.Terminated {
			p.report(c, component.Invalid, "the relationship %q is neither connected nor auto-terminated%s", r.Name, misspelled(r.Name, c.AutoTerminated, names))
		}
	}
}

// misspelled points out an auto-terminated name that was probably meant to be this one.
func misspelled(name string, terminated, known []string) string {
	for _, other := range terminated {
		if hint := flow.Hint(other, []string{name}); hint != "" && !slices.Contains(known, other) {
			return `, and there is no "` + other + `"` + hint
		}
	}
	return ""
}
