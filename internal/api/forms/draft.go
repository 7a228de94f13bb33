package forms

import (
	"context"
	"reflect"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// part is the change to one setting, or to the properties.
type part struct {
	setting string
	name    *string
	config  wire.ProcessorConfig
}

// partsOf splits some changes, since an edit stops at the first that it refuses and a form must show them all.
func partsOf(changes *wire.FormChanges) (parts []part) {
	type only = wire.ProcessorConfig
	c := changes.Config
	for _, p := range []part{
		{"name", changes.Name, only{}},
		{"properties", nil, only{Properties: c.Properties, SensitiveDynamicPropertyNames: c.SensitiveDynamicPropertyNames}},
		{"annotationData", nil, only{AnnotationData: c.AnnotationData}},
		{"comments", nil, only{Comments: c.Comments}},
		{"bulletinLevel", nil, only{BulletinLevel: c.BulletinLevel}},
		{"schedulingStrategy", nil, only{SchedulingStrategy: c.SchedulingStrategy}}, // before the period, which it reads
		{"schedulingPeriod", nil, only{SchedulingPeriod: c.SchedulingPeriod}},
		{"executionNode", nil, only{ExecutionNode: c.ExecutionNode}},
		{"concurrentlySchedulableTaskCount", nil, only{ConcurrentlySchedulableTaskCount: c.ConcurrentlySchedulableTaskCount}},
		{"runDurationMillis", nil, only{RunDurationMillis: c.RunDurationMillis}},
		{"penaltyDuration", nil, only{PenaltyDuration: c.PenaltyDuration}},
		{"yieldDuration", nil, only{YieldDuration: c.YieldDuration}},
		{"retryCount", nil, only{RetryCount: c.RetryCount}},
		{"backoffMechanism", nil, only{BackoffMechanism: c.BackoffMechanism}},
		{"maxBackoffPeriod", nil, only{MaxBackoffPeriod: c.MaxBackoffPeriod}},
		{"retriedRelationships", nil, only{RetriedRelationships: c.RetriedRelationships}},
		{"autoTerminatedRelationships", nil, only{AutoTerminatedRelationships: c.AutoTerminatedRelationships}},
	} {
		if p.name != nil || !reflect.ValueOf(p.config).IsZero() {
			parts = append(parts, p)
		}
	}
	return parts
}

func (p part) apply(s *control.Snapshot, c flow.Configurable) (flow.Configurable, error) {
	if service, ok := c.(*flow.Service); ok {
		return services.Configure(s, service, &wire.ControllerService{
			Name: p.name, Comments: p.config.Comments, BulletinLevel: p.config.BulletinLevel, AnnotationData: p.config.AnnotationData,
			Properties: p.config.Properties, SensitiveDynamicPropertyNames: p.config.SensitiveDynamicPropertyNames,
		})
	}
	return components.ConfigureProcessor(s, c.(*flow.Processor), &wire.Processor{Name: p.name, Config: &p.config})
}

func (p part) problem(refused error) wire.FormProblem {
	message := refused.Error()
	if quoted, err := strconv.QuotedPrefix(message); err == nil && p.setting == "properties" {
		name, _ := strconv.Unquote(quoted)
		return wire.FormProblem{Property: name, Message: message}
	}
	return wire.FormProblem{Setting: p.setting, Message: strings.TrimLeft(strings.TrimPrefix(message, p.setting), ": ")}
}

// try returns the view with all the parts that an edit would take, and why it would refuse the others.
func try(ctx context.Context, v resource.View, id string, parts []part) (after resource.View, refused []wire.FormProblem, err error) {
	// Even an unchanged draft needs the right to write, since a verification puts stored secrets to use.
	if err := v.Allow(control.Component.Write(id)); err != nil {
		return v, nil, err
	}
	after, err = v.Edit(ctx, control.Edit{DryRun: true, Recheck: []string{id}, Change: func(s *control.Snapshot) (*flow.Document, error) {
		c, err := find(s, id)
		if err != nil {
			return nil, err
		}
		for _, p := range parts {
			if next, err := p.apply(s, c); err != nil {
				refused = append(refused, p.problem(err))
			} else {
				c = next
			}
		}
		return s.Document.With(c), nil
	}})
	return after, refused, err
}
