package components

import (
	"maps"
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// move is what a request for a group does to its members: it takes those in one saved state to another.
type move struct {
	verb     string
	from, to flow.State
	// reply is the state that they are then in, by NiFi's name.
	reply string
}

var moves = map[string]move{
	running:  {"Start", flow.Enabled, flow.Running, running},
	stopped:  {"Stop", flow.Running, flow.Enabled, stopped},
	enabled:  {"Enable", flow.Disabled, flow.Enabled, stopped},
	disabled: {"Disable", flow.Enabled, flow.Disabled, disabled},
}

func (m move) startsOrStops() bool { return m.from == flow.Running || m.to == flow.Running }

func registerScheduling(r *rest.Router, n *node.Node) {
	rest.Put(r, "/flow/process-groups/{id}", "Start, stop, enable or disable the processors and ports in a group.",
		func(call *rest.Call, req *wire.ScheduleComponentsEntity) (*wire.ScheduleComponentsEntity, error) {
			v, g, err := resource.Locate[*flow.Group](n, call, flow.KindGroup)
			if err != nil {
				return nil, err
			}
			e, err := scheduling(v, g, call.Var("id"), req)
			if err == nil {
				_, err = v.Edit(call.Context(), e)
			}
			return &wire.ScheduleComponentsEntity{ID: req.ID, State: moves[req.State].reply}, err
		})
}

// scheduling returns the one edit that does it all, or nothing.
func scheduling(v resource.View, g *flow.Group, pathID string, req *wire.ScheduleComponentsEntity) (e control.Edit, err error) {
	m, known := moves[req.State]
	switch {
	case req.ID != g.ID && req.ID != pathID:
		return e, refusal.Invalid.Errorf("the id must be the one in the path, %s", g.ID)
	case !known:
		return e, refusal.Invalid.Errorf("state must be one of RUNNING, STOPPED, ENABLED, DISABLED, not %.100q", req.State)
	}
	e = control.Edit{Summary: m.verb + " " + v.Document.Describe(g), Claims: resource.Claims{}}
	if req.Components != nil {
		e.Summary = m.verb + " components in " + v.Document.Describe(g)
	}
	for id, revision := range req.Components {
		claim, err := resource.Claim(id, revision)
		if err != nil {
			return e, err
		}
		maps.Copy(e.Claims, claim)
	}
	if m.to == flow.Running {
		// What is invalid gets another look, and so do the services that it may use.
		for id := range v.Invalid() {
			if at := v.Document.Get(id).Info().GroupID; v.Document.Within(at, g.ID) || v.Services.Get(id) != nil && v.Document.Within(g.ID, at) {
				e.Recheck = append(e.Recheck, id)
			}
		}
	}
	e.Change = func(s *control.Snapshot) (*flow.Document, error) {
		run := scheduler{View: v.At(s), move: m}
		err := run.group(g.ID, req.Components)
		return s.Document.With(run.changed...), err
	}
	return e, nil
}

type scheduler struct {
	resource.View
	move
	changed []flow.Component
}

func (s *scheduler) group(id string, listed map[string]*wire.Revision) error {
	g, err := resource.Find[*flow.Group](s.Snapshot, flow.KindGroup, id)
	if err != nil {
		return err
	}
	ids := slices.Sorted(maps.Keys(listed))
	for _, id := range ids {
		if c := s.Document.Get(id); c == nil || id != g.ID && !s.Document.Within(c.Info().GroupID, g.ID) {
			return refusal.NotFound.Errorf("Unable to find component with id '%.100s' in %s.", id, s.NameOf(g))
		}
		if err := s.Allow(s.ToOperate(id)); err != nil {
			return err
		}
	}
	switch {
	case s.startsOrStops() && statelessAround(s.View, g.ID) != nil:
		return s.stateless(g)
	case listed == nil:
		s.members(g)
	}
	for _, id := range ids {
		if err := s.listed(s.Document.Get(id)); err != nil {
			return err
		}
	}
	return nil
}

// members takes all that it can, and passes over the rest.
func (s *scheduler) members(g *flow.Group) {
	for c := range s.Document.Members(g.ID) {
		switch inner, isGroup := c.(*flow.Group); {
		case isGroup && s.startsOrStops() && statelessAround(s.View, inner.ID) != nil:
			if s.Allows(s.ToOperate(inner.ID)) {
				s.whole(inner)
			}
		case isGroup:
			s.members(inner)
		case s.fits(c) && s.Allows(s.ToOperate(c.Info().ID)):
			s.take(c)
		}
	}
}

func (s *scheduler) fits(c flow.Component) bool {
	switch {
	case !schedulable(c) || flow.StateOf(c) != s.from:
		return false
	case s.to == flow.Running:
		return c.Kind() == flow.KindProcessor || s.Valid(c.Info().ID)
	case s.to == flow.Disabled:
		return !active(s.View, c)
	}
	return true
}

func (s *scheduler) take(c flow.Component) { s.changed = append(s.changed, flow.WithState(c, s.to)) }

func (s *scheduler) stateless(g *flow.Group) error {
	if err := s.Allow(s.ToOperate(g.ID)); err != nil {
		return err
	}
	if err := checkRunsAlone(s.View, g); err != nil {
		return err
	}
	s.whole(g)
	return nil
}

// whole starts or stops a stateless group.
func (s *scheduler) whole(g *flow.Group) {
	if g.State != flow.Disabled {
		s.take(g)
	} else if s.to == flow.Running {
		return
	}
	for c := range s.Document.Descendants(g.ID) {
		if s.fits(c) {
			s.take(c)
		}
	}
}

// listed refuses where members would pass over.
func (s *scheduler) listed(c flow.Component) error {
	saved := flow.StateOf(c)
	switch g, isGroup := c.(*flow.Group); {
	case isGroup && s.startsOrStops() && statelessAround(s.View, g.ID) != nil:
		return s.stateless(g)
	case c.Kind() == flow.KindFunnel && s.startsOrStops():
		return nil
	case !schedulable(c):
		return refusal.NotFound.Errorf("%s is not a processor, a port or a stateless group", s.NameOf(c))
	case s.from == flow.Disabled && saved != flow.Disabled:
		return refusal.Conflict.Errorf("cannot enable: %s is not disabled", s.NameOf(c))
	case s.from != flow.Disabled && saved == flow.Disabled:
		return refusal.Conflict.Errorf("%s is disabled", s.NameOf(c))
	}
	if _, err := transition(s.View, c, s.reply); err != nil {
		return err
	}
	s.take(c)
	return nil
}
