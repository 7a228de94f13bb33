package components

import (
	"cmp"
	"maps"
	"slices"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

func registerSelections(r *rest.Router, n *node.Node) {
	rest.Post(r, "/start", "Start processors, ports and groups, and enable the services that they need, in one edit.", scheduleSelection(n, moves[running]))
	rest.Post(r, "/stop", "Stop processors, ports and groups in one edit.", scheduleSelection(n, moves[stopped]))
	rest.Post(r, "/enable", "Enable processors and ports, and those in groups, in one edit.", scheduleSelection(n, moves[enabled]))
	rest.Post(r, "/disable", "Disable stopped processors and ports, and those in groups, in one edit.", scheduleSelection(n, moves[disabled]))
}

func scheduleSelection(n *node.Node, m move) func(*rest.Call, *wire.Selection) (*wire.Scheduled, error) {
	return func(call *rest.Call, in *wire.Selection) (*wire.Scheduled, error) {
		v, err := resource.Look(n, call)
		if err != nil {
			return nil, err
		}
		if len(in.IDs) == 0 {
			return nil, refusal.Invalid.Errorf("the request needs the ids of processors, ports or groups")
		}
		ids := slices.Compact(slices.Sorted(slices.Values(in.IDs)))
		out := &wire.Scheduled{}
		e := control.Edit{Summary: m.verb + " " + v.Document.DescribeAll(ids)}
		if m.to == flow.Running { // a folder that was missing may be there by now
			e.Recheck = slices.Collect(v.Invalid())
		}
		e.Change = func(s *control.Snapshot) (*flow.Document, error) {
			run := selection{scheduler{View: v.At(s), move: m}, map[string]bool{}}
			for _, id := range ids {
				if err := run.add(id); err != nil {
					return nil, err
				}
			}
			if m.to == flow.Running {
				run.enableServices()
			}
			changed := map[string]flow.Component{}
			for _, c := range run.changed {
				if id := c.Info().ID; flow.StateOf(c) != flow.StateOf(s.Document.Get(id)) {
					changed[id] = c
				}
			}
			out.Concerned, out.Changed = wire.OrEmpty(slices.Sorted(maps.Keys(run.concerned))), wire.OrEmpty(slices.Sorted(maps.Keys(changed)))
			return s.Document.With(slices.Collect(maps.Values(changed))...), nil
		}
		_, err = v.Edit(call.Context(), e)
		return out, err
	}
}

// selection is a scheduler that also notes what is meant, whether or not that has to change.
type selection struct {
	scheduler
	concerned map[string]bool
}

func (s *selection) add(id string) error {
	c := s.Document.Get(id)
	switch {
	case c == nil:
		return refusal.NotFound.Errorf("Unable to find component with id '%.100s'.", id)
	case c.Kind() == flow.KindGroup:
		for member := range s.Document.Descendants(id) {
			if s.note(member); s.to == flow.Running && s.standsAlone(member) && s.Allows(s.ToOperate(member.Info().ID)) {
				s.concerned[member.Info().ID] = true
			}
		}
		return s.group(id, nil)
	case s.to != flow.Running && schedulable(c) && !s.concerns(c):
		return nil
	}
	s.note(c)
	return cmp.Or(s.Allow(s.ToOperate(id)), s.listed(c))
}

// concerns reports whether a component is disabled in a request to enable, or is not in any other.
func (s *selection) concerns(c flow.Component) bool {
	return (flow.StateOf(c) == flow.Disabled) == (s.from == flow.Disabled)
}

func (s *selection) note(c flow.Component) {
	if schedulable(c) && s.concerns(c) {
		s.concerned[c.Info().ID] = true
	}
}

// standsAlone reports whether a component is a service that no property can name, such as a
// cache server. No user would ever have it enabled, so it starts with its group.
func (s *selection) standsAlone(c flow.Component) bool {
	service, ok := c.(*flow.Service)
	if !ok {
		return false
	}
	d := extension.Describe(s.Snapshot, service)
	return d != nil && len(d.Provides) == 0
}

// enableServices adds the services that are concerned, and those that what is concerned uses, directly or not, wherever they are.
func (s *selection) enableServices() {
	for service := range flow.All[*flow.Service](s.Document) {
		if s.concerned[service.ID] || slices.ContainsFunc(s.AllServiceUsers(service), func(user flow.Configurable) bool { return s.concerned[user.Info().ID] }) {
			if s.concerned[service.ID] = true; !flow.MeantToRun(service) {
				s.changed = append(s.changed, flow.WithState(service, flow.Enabled))
			}
		}
	}
}
