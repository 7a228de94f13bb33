package components

import (
	"cmp"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

// What a form offers when the scheduling strategy is changed.
var (
	defaultTasks   = map[string]string{string(flow.TimerDriven): "1", string(flow.CronDriven): "1"}
	defaultPeriods = map[string]string{string(flow.TimerDriven): "0 sec", string(flow.CronDriven): "* * * * * ?"}
)

// ProcessorEntity returns a processor in its envelope.
func ProcessorEntity(v resource.View, p *flow.Processor) *wire.ProcessorEntity {
	return showProcessor(v, p, usual)
}

func showProcessor(v resource.View, p *flow.Processor, d detail) *wire.ProcessorEntity {
	e := &wire.ProcessorEntity{
		Entity: envelope(v, p, d), OperatePermissions: v.OperatePermissions(p.ID),
		InputRequirement: string(descriptionOf(v, p).Input), PhysicalState: physicalState(v, p),
	}
	if e.Permissions.CanRead {
		e.Component, e.Bulletins = describeProcessor(v, p, e.PhysicalState, d), bulletins(v, p, d)
	}
	if d != deleted {
		e.Status = status.Processor(v, p)
	}
	return e
}

func bulletins(v resource.View, c flow.Component, d detail) []wire.BulletinEntity {
	if d == deleted {
		return nil
	}
	return status.Bulletins(v, c.Info().ID)
}

// unknownType describes a processor whose type Runnel lacks.
var unknownType = &component.Description{Input: component.InputAllowed}

func descriptionOf(v resource.View, p *flow.Processor) *component.Description {
	return cmp.Or(extension.Describe(v.Snapshot, p), unknownType)
}

func describeProcessor(v resource.View, p *flow.Processor, physical string, d detail) *wire.Processor {
	about, ways := descriptionOf(v, p), waysOut(v.Snapshot, p)
	typeName, bundle := extension.TypeAndBundle(v.Snapshot, p)
	validation, problems := extension.Validation(v, p.ID)
	relationships, terminated := ways.describe(v.Document)
	config := &wire.ProcessorConfig{
		SchedulingPeriod: &p.Schedule, SchedulingStrategy: new(string(p.Strategy)), ExecutionNode: new(string(p.ExecutionNode)),
		PenaltyDuration: &p.Penalty, YieldDuration: &p.Yield, BulletinLevel: (*string)(&p.BulletinLevel),
		RunDurationMillis: &p.RunDurationMillis, ConcurrentlySchedulableTaskCount: &p.ConcurrentTasks, Comments: &p.Comments,
		AutoTerminatedRelationships: terminated, RetriedRelationships: ways.sorted(p.Retried),
		RetryCount: &p.RetryCount, BackoffMechanism: new(string(p.Backoff)), MaxBackoffPeriod: &p.MaxBackoff,
	}
	if d != drawn {
		config.Properties, config.Descriptors = extension.Properties(v, p)
		config.AnnotationData, config.DefaultConcurrentTasks, config.DefaultSchedulingPeriod = ifSet(p.AnnotationData), defaultTasks, defaultPeriods
	}
	return &wire.Processor{
		Component: resource.Component(p), Name: &p.Name, Type: typeName, Bundle: bundle,
		State: shownState(p, physical, len(problems) == 0), PhysicalState: physical,
		Style: styleOf(p.Style), Relationships: relationships, Config: config,
		SupportsParallelProcessing:         !about.Serial,
		SupportsBatching:                   about != unknownType,
		SupportsSensitiveDynamicProperties: about.Dynamic != nil && about.Dynamic.MayBeSensitive,
		PersistsState:                      about.State != nil,
		ExecutionNodeRestricted:            about.PrimaryNodeOnly,
		InputRequirement:                   string(about.Input),
		ValidationErrors:                   problems, ValidationStatus: validation, ExtensionMissing: about == unknownType,
	}
}
