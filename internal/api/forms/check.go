package forms

import (
	"slices"
	"time"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// runsShown is how many of a cron schedule's times a check lists.
const runsShown = 3

func (h handlers) check(call *rest.Call, changes *wire.FormChanges) (*wire.FormCheck, error) {
	v, c, err := h.read(call)
	if err != nil {
		return nil, err
	}
	id := c.Info().ID
	var problems []wire.FormProblem
	if parts := partsOf(changes); len(parts) > 0 {
		if v, problems, err = try(call.Context(), v, id, parts); err != nil {
			return nil, err
		}
	}
	for _, p := range v.Node.Engine.Problems(v.Plan, id) {
		problems = append(problems, extension.Placed(p))
	}
	out := &wire.FormCheck{
		Problems: wire.OrEmpty(problems), Relationships: []wire.FormRelationship{},
		Attributes: wire.OrEmpty(extension.AttributesRead(v, v.Document.Get(id).(flow.Configurable))),
	}
	if p := v.Processors.Get(id); p != nil {
		out.Relationships = relationshipsOf(v, p)
		if !slices.ContainsFunc(problems, func(p wire.FormProblem) bool { return p.Setting == "schedulingPeriod" }) {
			out.NextRuns = nextRuns(p)
		}
	}
	return out, nil
}

func relationshipsOf(v resource.View, p *plan.Processor) []wire.FormRelationship {
	destinations, ends := map[string][]string{}, map[string]bool{}
	present := map[string]string{}
	if p.Checked != nil {
		for _, r := range p.Checked.Relationships {
			ends[r.Name] = r.Terminated
			for _, former := range r.FormerNames {
				present[former] = r.Name
			}
		}
	}
	for c := range v.Document.Outgoing(p.ID) {
		for _, name := range c.Relationships {
			if renamed, ok := present[name]; ok {
				name = renamed
			}
			destinations[name] = append(destinations[name], nameOf(v, v.Document.Get(c.DestinationID)))
		}
	}
	all := []wire.FormRelationship{}
	for _, r := range components.ProcessorEntity(v, p.Processor).Component.Relationships {
		all = append(all, wire.FormRelationship{
			Name: r.Name, Description: r.Description, Destinations: wire.OrEmpty(destinations[r.Name]), EndsUnlessConnected: ends[r.Name],
		})
	}
	return all
}

func nextRuns(p *plan.Processor) (times []time.Time) {
	for at := time.Now(); p.Cron != nil && len(times) < runsShown; {
		if at = p.Cron.Next(at); at.IsZero() {
			break
		}
		times = append(times, at)
	}
	return times
}

func (h handlers) verify(call *rest.Call, changes *wire.FormChanges) (*wire.FormVerification, error) {
	v, c, err := h.read(call)
	if err != nil {
		return nil, err
	}
	v, refused, err := try(call.Context(), v, c.Info().ID, partsOf(changes))
	if err != nil {
		return nil, err
	}
	if len(refused) > 0 {
		return nil, refusal.Invalid.Errorf("the draft cannot be verified: %s", refused[0].Message)
	}
	out := &wire.FormVerification{}
	for _, step := range h.node.Engine.Verify(call.Context(), v.Plan, c.Info().ID, changes.Attributes) {
		out.Results = append(out.Results, extension.Result(step))
	}
	return out, nil
}
