package components

import (
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// CheckRemovable refuses, by NiFi's rules, to delete some components with all that they
// hold and the connections that leave them. Queued data is for the door to refuse.
func CheckRemovable(v resource.View, components ...flow.Component) error {
	r := removal{View: v, going: map[string]bool{}, seen: map[string]bool{}}
	all := slices.Clone(components)
	for _, c := range components {
		if c.Info().ID == v.Document.Root().ID {
			return refusal.Conflict.Errorf("the root group cannot be deleted")
		}
		all = slices.AppendSeq(all, v.Document.Descendants(c.Info().ID))
	}
	for _, c := range all {
		r.going[c.Info().ID] = true
		if err := checkAtRest(v, c, "delete"); err != nil {
			return err
		}
	}
	for _, c := range all {
		if err := r.check(c); err != nil {
			return err
		}
	}
	return nil
}

type removal struct {
	resource.View
	// going is what will be deleted, and seen the funnels whose sources are known to be at rest.
	going, seen map[string]bool
}

func (r removal) check(c flow.Component) error {
	if connection, ok := c.(*flow.Connection); ok {
		return r.checkEnds(connection)
	}
	m := c.Info()
	for in := range r.Document.Incoming(m.ID) {
		if !r.going[in.ID] && !r.going[in.SourceID] {
			return refusal.Conflict.Errorf("cannot delete: %s is the destination of %s; delete that first", r.NameOf(c), r.NameOf(in))
		}
	}
	for out := range r.Document.Outgoing(m.ID) {
		if c.Kind() == flow.KindOutputPort && r.going[m.GroupID] && !r.going[out.ID] {
			return refusal.Conflict.Errorf("cannot delete: %s is the source of %s; delete that first", r.NameOf(c), r.NameOf(out))
		}
		if err := r.checkEnds(out); err != nil {
			return err
		}
	}
	return nil
}

func (r removal) checkEnds(c *flow.Connection) error {
	if err := checkAtRest(r.View, r.Document.Get(c.DestinationID), "delete a connection"); err != nil {
		return err
	}
	// A funnel cannot be stopped, so what feeds it must be.
	for sources := []string{c.SourceID}; len(sources) > 0; sources = sources[1:] {
		source := r.Document.Get(sources[0])
		if err := checkAtRest(r.View, source, "delete a connection"); err != nil {
			return err
		}
		if source.Kind() == flow.KindFunnel && !r.seen[sources[0]] {
			r.seen[sources[0]] = true
			for in := range r.Document.Incoming(sources[0]) {
				sources = append(sources, in.SourceID)
			}
		}
	}
	return nil
}
