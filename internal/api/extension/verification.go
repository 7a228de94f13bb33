package extension

import (
	"context"
	"maps"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

func (h routes) checkDraft(c flow.Configurable, id string, properties map[string]*string) error {
	switch {
	case properties == nil:
		return refusal.Invalid.Errorf("the request needs properties, even if there are none")
	case id != c.Info().ID:
		return refusal.Invalid.Errorf("the componentId of the request must be the id of the %s in the URL", h.kind)
	}
	return nil
}

func drafted(s *control.Snapshot, c flow.Configurable, properties map[string]*string) (flow.Configurable, error) {
	config, err := Configure(s, c, properties, nil, nil)
	c = flow.Copy(c)
	*c.Config() = config
	return c, err
}

// echoed returns a request's properties for its reply, with sensitive values masked.
func echoed(s *control.Snapshot, c flow.Configurable, properties map[string]*string) map[string]*string {
	config, t := configurationOf(s, c), s.Catalog.FlowType(c.Kind(), c.Config().Type)
	properties = maps.Clone(properties)
	for name, value := range properties {
		if declared := t.Property(name); value != nil && (config.isSensitive(name) || declared != nil && declared.Sensitive) {
			properties[name] = new(secret.Mask)
		}
	}
	return properties
}

func (h routes) analyze(call *rest.Call, in *wire.ConfigurationAnalysisEntity) (*wire.ConfigurationAnalysisEntity, error) {
	v, c, err := resource.Read[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	asked := in.ConfigurationAnalysis
	if asked == nil {
		return nil, refusal.Invalid.Errorf("the request needs a configurationAnalysis")
	}
	if err := h.checkDraft(c, asked.ComponentID, asked.Properties); err != nil {
		return nil, err
	}
	draft, err := drafted(v.Snapshot, c, asked.Properties)
	if err != nil {
		return nil, err
	}
	config := configurationOf(v.Snapshot, draft)
	return &wire.ConfigurationAnalysisEntity{ConfigurationAnalysis: &wire.ConfigurationAnalysis{
		ComponentID: asked.ComponentID, Properties: echoed(v.Snapshot, c, asked.Properties),
		ReferencedAttributes: config.attributes(readableParameters(v, c.Info().GroupID)),
		SupportsVerification: config.description != nil && len(config.description.Verifies) > 0,
	}}, nil
}

// attributes returns those that the properties refer to. Sensitive ones show as the mask, and so give nothing away.
func (c configuration) attributes(parameters func(string) (expression.Parameter, bool)) map[string]*string {
	found := map[string]*string{}
	for _, name := range c.names() {
		d := c.declared(name)
		if d == nil && c.description != nil {
			d = c.description.Dynamic
		}
		if value := c.shown(name); value != nil && d != nil && d.Scope == component.FlowFileExpressions {
			for _, attribute := range expression.AttributeNames(*value, parameters) {
				found[attribute] = nil
			}
		}
	}
	return found
}

// ReadableContext returns a group's parameter context and all its parameters, or nothing if the caller may not read it.
func ReadableContext(v resource.View, groupID string) (id string, parameters map[string]flow.Parameter) {
	g := v.Document.Group(groupID)
	if g == nil || g.ParameterContext == "" {
		return "", nil
	}
	if id = v.Document.Context(g.ParameterContext).ID; !v.Allows(control.Component.Read(id)) {
		return "", nil
	}
	parameters, _ = v.Document.Parameters(groupID) // the door has refused what makes it fail
	return id, parameters
}

// readableParameters gives no value to a parameter that is missing, sensitive or not for the caller to see.
func readableParameters(v resource.View, groupID string) func(string) (expression.Parameter, bool) {
	_, readable := ReadableContext(v, groupID)
	return func(name string) (expression.Parameter, bool) {
		if value := readable[name].Value; value != nil {
			return expression.Parameter{Value: *value}, true
		}
		return expression.Parameter{Unset: true}, true
	}
}

func (h routes) verify(call *rest.Call, in *wire.VerifyConfigRequestEntity) (*wire.VerifyConfigRequestEntity, error) {
	// Even an unchanged draft needs the right to write, since it puts stored secrets to use.
	v, c, err := resource.Write[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	id, asked := c.Info().ID, in.Request
	if err := v.Allow(control.Component.Read(id)); err != nil {
		return nil, err
	}
	if asked == nil {
		return nil, refusal.Invalid.Errorf("the request needs the configuration to verify, as request")
	}
	if err := h.checkDraft(c, asked.ComponentID, asked.Properties); err != nil {
		return nil, err
	}
	draft, err := v.Edit(call.Context(), control.Edit{DryRun: true, Recheck: []string{id}, Change: func(s *control.Snapshot) (*flow.Document, error) {
		now, err := resource.Find[flow.Configurable](s, h.kind, id)
		if err == nil {
			err = AtRest(v.At(s), now, "verified")
		}
		if err == nil {
			now, err = drafted(s, now, asked.Properties)
		}
		if err != nil {
			return nil, err
		}
		return s.Document.With(now), nil
	}})
	if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	for name, value := range asked.Attributes {
		if value != nil {
			attributes[name] = *value
		}
	}
	begun := verification{properties: echoed(v.Snapshot, c, asked.Properties)}
	request, err := h.verifications.Start(v.User, id, begun, func(ctx context.Context, report func(verification)) error {
		report(verification{begun.properties, h.node.Engine.Verify(ctx, draft.Plan, id, attributes)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return h.verificationEntity(v, id, request), nil
}

// polled answers for a request whose component may be gone by now. Only its own user finds it.
func (h routes) polled(find func(user, subject, id string) (resource.Request[verification], error)) func(*rest.Call) (*wire.VerifyConfigRequestEntity, error) {
	return func(call *rest.Call) (*wire.VerifyConfigRequestEntity, error) {
		v, err := resource.Look(h.node, call)
		if err != nil {
			return nil, err
		}
		request, err := find(v.User, call.Var("id"), call.Var("requestId"))
		if err != nil {
			return nil, err
		}
		return h.verificationEntity(v, call.Var("id"), request), nil
	}
}

func (h routes) verificationEntity(v resource.View, id string, r resource.Request[verification]) *wire.VerifyConfigRequestEntity {
	out := &wire.VerifyConfigRequest{
		RequestID: r.ID, URI: v.URI("%s/%s/config/verification-requests/%s", resource.Path(h.kind), id, r.ID),
		LastUpdated: wire.Timestamp(r.Updated), Complete: r.Done, FailureReason: r.Reason(), State: "Verifying",
		ComponentID: id, Properties: r.Value.properties,
	}
	if r.Done {
		out.PercentCompleted, out.State = 100, "Complete"
	}
	for _, step := range r.Value.steps {
		out.Results = append(out.Results, Result(step))
	}
	return &wire.VerifyConfigRequestEntity{Request: out}
}

// Result is a step of a verification as a reply has it.
func Result(step component.Step) wire.ConfigVerificationResult {
	return wire.ConfigVerificationResult{Outcome: string(step.Outcome), VerificationStepName: step.Name, Explanation: step.Explanation}
}
