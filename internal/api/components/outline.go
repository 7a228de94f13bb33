package components

import (
	"cmp"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func registerOutline(r *rest.Router, n *node.Node) {
	rest.Get(r, "/outline", "List the flow's components by path, with their states, problems and queues.", func(call *rest.Call) (*wire.Outline, error) {
		v, err := resource.Look(n, call)
		if err != nil {
			return nil, err
		}
		out := &wire.Outline{RootID: v.Document.Root().ID, Components: []wire.OutlineItem{}}
		for c := range v.Document.Components() {
			switch c.(type) {
			case *flow.Group, *flow.Processor, *flow.Port, *flow.Service, *flow.Connection:
				if v.Allows(control.Component.Read(c.Info().ID)) {
					out.Components = append(out.Components, Outlined(v, c))
				}
			}
		}
		slices.SortStableFunc(out.Components, func(a, b wire.OutlineItem) int { return cmp.Compare(a.Path, b.Path) })
		return out, nil
	})
}

// Outlined names a component that the caller may read, and says how it stands.
func Outlined(v resource.View, c flow.Component) wire.OutlineItem {
	m := c.Info()
	item := wire.OutlineItem{ID: m.ID, Kind: string(c.Kind()), Path: v.Document.Path(m.ID), Name: m.Name, GroupID: m.GroupID}
	problems := v.ProblemsOf(m.ID)
	if x, ok := c.(flow.Configurable); ok {
		item.Type = component.ShortName(x.Config().Type)
		// A service that is merely disabled is no fault in what stands still, since a start enables it.
		if flow.MeantToRun(c) {
			problems = v.Node.Engine.Problems(v.Plan, m.ID)
		}
	}
	for _, p := range problems {
		item.Reasons = append(item.Reasons, p.Message)
	}
	switch c := c.(type) {
	case *flow.Group:
	case *flow.Connection:
		size, _ := v.Node.Data.Queue(m.ID).Size()
		item.SourceID, item.QueuedCount, item.QueuedBytes = c.SourceID, size.Count, size.Bytes
	default:
		item.State, item.Reasons = standing(v, c, item.Reasons)
	}
	return item
}

// standing is the state of a processor, a port or a service that has some problems, and the reasons for it.
func standing(v resource.View, c flow.Component, problems []string) (state string, reasons []string) {
	switch now := v.Node.Engine.Condition(c.Info().ID); {
	case !flow.MeantToRun(c) && (now.Phase != engine.Stopped || now.Active > 0):
		return wire.StateStopping, nil
	case flow.StateOf(c) == flow.Disabled:
		return wire.StateDisabled, nil
	case len(problems) > 0:
		return wire.StateInvalid, problems
	case !flow.MeantToRun(c):
		return wire.StateStopped, nil
	case now.Failure != nil:
		return wire.StateFailed, []string{now.Failure.Error()}
	case now.Phase == engine.Running:
		return wire.StateRunning, nil
	case now.Phase == engine.Stopped && schedulable(c) && statelessAround(v, c.Info().GroupID) != nil:
		return wire.StateInvalid, []string{"its stateless group runs only as a whole, and cannot"}
	}
	return wire.StateStarting, nil
}
