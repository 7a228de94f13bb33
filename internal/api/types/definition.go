package types

import (
	"slices"
	"strconv"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// definition is a service's whole definition, and the start of a processor's.
func definition(d *component.Description) wire.ControllerServiceDefinition {
	out := wire.ControllerServiceDefinition{
		DefinedType: wire.DefinedType{Bundle: extension.Bundle(d), Type: d.Type}, TypeDescription: d.Summary, Tags: d.Tags,
		AdditionalDetails: d.Details != "", PropertyDescriptors: wire.PropertyDefinitions{},
	}
	for _, api := range d.Provides {
		out.ProvidedAPIImplementations = append(out.ProvidedAPIImplementations, definedAPI(api))
	}
	if d.State != nil {
		out.Stateful = &wire.StateDefinition{Description: d.State.Doc}
		for _, scope := range d.State.Scopes {
			out.Stateful.Scopes = append(out.Stateful.Scopes, string(scope))
		}
	}
	for i, p := range d.Properties {
		out.PropertyDescriptors[p.Name] = property(i, p)
	}
	if p := d.Dynamic; p != nil {
		out.SupportsDynamicProperties, out.SupportsSensitiveDynamicProperties = true, p.MayBeSensitive
		out.DynamicProperties = []wire.DynamicPropertyDefinition{{Name: p.Name, Value: p.Kind, Description: p.Doc, ExpressionLanguageScope: string(p.Scope)}}
	}
	return out
}

func definedAPI(api string) wire.DefinedType {
	return wire.DefinedType{Bundle: extension.APIBundle(api), Type: api}
}

func property(place int, p *component.Descriptor) wire.PropertyDefinition {
	out := wire.PropertyDefinition{
		Place: place, Name: p.Name, DisplayName: p.Name, Description: extension.PropertyDoc(p), AllowableValues: extension.Choices(p),
		DefaultValue: p.Default, Required: p.Required, Sensitive: p.Sensitive,
		ExpressionLanguageScope: string(p.Scope), ExpressionLanguageScopeDescription: extension.ScopeText(p.Scope),
	}
	if p.Service != "" {
		out.TypeProvidedByValue = new(definedAPI(p.Service))
	}
	for _, d := range p.DependsOn {
		out.Dependencies = append(out.Dependencies, wire.DependencyDefinition{
			PropertyDependency: wire.PropertyDependency{PropertyName: d.Property, DependentValues: d.Values}, PropertyDisplayName: d.Property,
		})
	}
	return out
}

func processorDefinition(catalog *plan.Catalog, t *component.Type) wire.ProcessorDefinition {
	d, fresh := t.Describe(), flow.NewProcessor(catalog.FlowType(flow.KindProcessor, t.FullName()))
	out := wire.ProcessorDefinition{
		ControllerServiceDefinition: definition(d), InputRequirement: string(d.Input), SupportedRelationships: []wire.DocumentedName{},
		TriggerSerially: d.Serial, TriggerWhenEmpty: d.TriggerWhenEmpty, TriggerWhenAnyDestinationAvailable: d.AnyDestination,
		SupportsBatching: true, PrimaryNodeOnly: d.PrimaryNodeOnly, SideEffectFree: d.FreeOfEffects,
		SupportedSchedulingStrategies: []string{string(flow.TimerDriven), string(flow.CronDriven)}, DefaultSchedulingStrategy: string(fresh.Strategy),
		DefaultConcurrentTasksBySchedulingStrategy: defaultTasks(fresh), DefaultSchedulingPeriodBySchedulingStrategy: defaultSchedules(fresh),
		DefaultPenaltyDuration: fresh.Penalty, DefaultYieldDuration: fresh.Yield, DefaultBulletinLevel: string(fresh.BulletinLevel),
		ReadsAttributes: attributes(d.Reads), WritesAttributes: attributes(d.Writes),
		UseCases: []wire.DocumentedName{}, MultiProcessorUseCases: []wire.DocumentedName{},
	}
	// As in NiFi, the relationships are those that a new processor has.
	byDefault, _ := t.Configure(component.Config{})
	for _, r := range byDefault.Relationships {
		out.SupportedRelationships = append(out.SupportedRelationships, wire.DocumentedName{Name: r.Name, Description: r.Doc})
	}
	if out.SupportsDynamicRelationships = d.Dynamic != nil && d.Dynamic.Routes; out.SupportsDynamicRelationships {
		out.DynamicRelationship = &wire.DocumentedName{Name: d.Dynamic.Name, Description: "Added by the dynamic property of this name."}
	}
	return out
}

func attributes(docs []component.AttributeDoc) (out []wire.DocumentedName) {
	for _, a := range docs {
		out = append(out, wire.DocumentedName{Name: a.Name, Description: a.Doc})
	}
	return out
}

func defaultTasks(p *flow.Processor) map[string]int {
	return map[string]int{string(flow.TimerDriven): p.ConcurrentTasks, string(flow.CronDriven): p.ConcurrentTasks}
}

func defaultSchedules(p *flow.Processor) map[string]string {
	return map[string]string{string(flow.TimerDriven): p.Schedule, string(flow.CronDriven): "* * * * * ?"}
}

func manifest(catalog *plan.Catalog) wire.RuntimeManifest {
	fresh := flow.NewProcessor(nil)
	millis := func(text string) int64 {
		d, _ := component.ParseDuration(text) // the defaults are well formed
		return d.Milliseconds()
	}
	m := wire.RuntimeManifest{
		Identifier: "runnel", AgentType: "nifi", Version: plan.ReferenceVersion, BuildInfo: wire.BuildInfo{Version: plan.ReferenceVersion},
		Bundles: []wire.BundleManifest{},
		SchedulingDefaults: wire.SchedulingDefaults{
			DefaultSchedulingStrategy: string(fresh.Strategy), DefaultSchedulingPeriodMillis: millis(fresh.Schedule),
			PenalizationPeriodMillis: millis(fresh.Penalty), YieldDurationMillis: millis(fresh.Yield),
			DefaultMaxConcurrentTasks:                  strconv.Itoa(fresh.ConcurrentTasks),
			DefaultConcurrentTasksBySchedulingStrategy: defaultTasks(fresh), DefaultSchedulingPeriodsBySchedulingStrategy: defaultSchedules(fresh),
		},
	}
	for _, t := range catalog.Types() {
		d := t.Describe()
		i := slices.IndexFunc(m.Bundles, func(b wire.BundleManifest) bool { return b.Bundle == extension.Bundle(d) })
		if i < 0 {
			i, m.Bundles = len(m.Bundles), append(m.Bundles, emptyBundle(extension.Bundle(d)))
		}
		if types := &m.Bundles[i].ComponentManifest; isService(d) {
			types.ControllerServices = append(types.ControllerServices, definition(d))
		} else {
			types.Processors = append(types.Processors, processorDefinition(catalog, t))
		}
	}
	return m
}

func emptyBundle(bundle wire.Bundle) wire.BundleManifest {
	none := []wire.DefinedType{}
	return wire.BundleManifest{Bundle: bundle, ComponentManifest: wire.ComponentManifest{
		ControllerServices: []wire.ControllerServiceDefinition{}, Processors: []wire.ProcessorDefinition{},
		ReportingTasks: none, ParameterProviders: none, FlowRegistryClients: none, FlowAnalysisRules: none, Connectors: none,
	}}
}
