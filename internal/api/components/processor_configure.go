package components

import (
	"math"
	"reflect"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/cron"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

var strategies = []string{string(flow.TimerDriven), string(flow.CronDriven)}

// ConfigureProcessor returns p with the fields that a request has. It neither checks nor changes the run state.
func ConfigureProcessor(s *control.Snapshot, p *flow.Processor, req *wire.Processor) (*flow.Processor, error) {
	if _, bundle := extension.TypeAndBundle(s, p); req.Bundle != nil && *req.Bundle != *bundle {
		if _, err := extension.FindType(s, flow.KindProcessor, p.Type, req.Bundle); err != nil {
			return nil, err
		}
	}
	var set patch
	p = flow.Copy(p)
	place(p, req.Position)
	set.text("name", &p.Name, req.Name, maxName)
	set.style(&p.Style, nil, req.Style)
	if c := req.Config; c != nil {
		var err error
		if p.Extension, err = extension.Configure(s, p, c.Properties, c.SensitiveDynamicPropertyNames, c.AnnotationData); err != nil {
			return nil, err
		}
		set.text("comments", &p.Comments, c.Comments, maxText)
		choose(&set, "bulletinLevel", &p.BulletinLevel, c.BulletinLevel, p.BulletinLevel.Choices())
		set.scheduling(s, p, c)
		set.routing(s, p, c)
	}
	if set.err != nil {
		return nil, set.err
	}
	return p, nil
}

// hasSettings reports whether a request's config has any field.
func hasSettings(c *wire.ProcessorConfig) bool { return c != nil && !reflect.ValueOf(*c).IsZero() }

func (set *patch) scheduling(s *control.Snapshot, p *flow.Processor, c *wire.ProcessorConfig) {
	choose(set, "schedulingStrategy", &p.Strategy, c.SchedulingStrategy, strategies)
	choose(set, "executionNode", &p.ExecutionNode, c.ExecutionNode, p.ExecutionNode.Choices())
	number(set, "concurrentlySchedulableTaskCount", &p.ConcurrentTasks, c.ConcurrentlySchedulableTaskCount, 1, plan.MaxConcurrentTasks)
	number(set, "runDurationMillis", &p.RunDurationMillis, c.RunDurationMillis, 0, time.Hour.Milliseconds())
	set.duration("penaltyDuration", &p.Penalty, c.PenaltyDuration)
	set.duration("yieldDuration", &p.Yield, c.YieldDuration)
	if c.LossTolerant {
		set.refuse("not supported: lossTolerant on a processor; it is a setting of groups, in flow files")
	}
	// A schedule that refers to a parameter is left to validation.
	if set.text("schedulingPeriod", &p.Schedule, c.SchedulingPeriod, maxName) && !strings.Contains(p.Schedule, "#{") {
		var err error
		switch {
		case p.Strategy != flow.CronDriven:
			_, err = component.ParseDuration(p.Schedule)
		case s.Document.FromNiFi1(p):
			_, err = cron.Parse(p.Schedule, cron.Quartz)
		default:
			_, err = cron.Parse(p.Schedule, cron.Spring)
		}
		if err != nil {
			set.refuse("schedulingPeriod: %w", err)
		}
	}
}

func (set *patch) routing(s *control.Snapshot, p *flow.Processor, c *wire.ProcessorConfig) {
	number(set, "retryCount", &p.RetryCount, c.RetryCount, 0, math.MaxInt32)
	choose(set, "backoffMechanism", &p.Backoff, c.BackoffMechanism, p.Backoff.Choices())
	set.duration("maxBackoffPeriod", &p.MaxBackoff, c.MaxBackoffPeriod)
	set.names("retriedRelationships", &p.Retried, c.RetriedRelationships)
	set.names("autoTerminatedRelationships", &p.AutoTerminated, c.AutoTerminatedRelationships)
	if len(c.AutoTerminatedRelationships) == 0 {
		return
	}
	ways := waysOut(s, p)
	connected := ways.connected(s.Document)
	for _, name := range c.AutoTerminatedRelationships {
		if connected[ways.present(name)] {
			set.refuse("the relationship %q has a connection, so it cannot be auto-terminated", name)
		}
	}
}
