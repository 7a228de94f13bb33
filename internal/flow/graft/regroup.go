package graft

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Regrouping is a move of some members of a group across one border: into a group beside
// them, or out to the parent.
type Regrouping struct {
	// IDs names the members. Their connections follow, whether or not they are named.
	IDs       []string
	ToGroupID string
	Catalog   flow.Catalog
	// Spare reports whether a connection may be removed, as an empty one may.
	Spare func(connectionID string) bool
}

// Regroup is [Move] for a selection that is connected to what stays. A connection that comes
// to cross the border is cut in two at a new port, and keeps its id on the side of its
// destination. A port whose connections no longer cross the border is taken out.
func Regroup(doc *flow.Document, r Regrouping) (*flow.Document, error) {
	ids := slices.DeleteFunc(slices.Clone(r.IDs), func(id string) bool { return doc.Get(id) == nil || !isDrawn(doc.Get(id)) })
	if len(ids) == 0 {
		return nil, refusal.Invalid.Errorf("a connection moves only with its ends; select those")
	}
	from := doc.Get(ids[0]).Info().GroupID
	next, err := relocate(doc, ids, r.ToGroupID, r.Catalog)
	if err != nil {
		return nil, err
	}
	b := border{Regrouping: r, doc: next}
	switch {
	case doc.Group(r.ToGroupID).GroupID == from:
		b.inner = r.ToGroupID
	case doc.Group(from).GroupID == r.ToGroupID:
		b.inner = from
	default:
		return nil, refusal.Invalid.Errorf("components can be moved only into a group beside them, or to their group's parent")
	}
	touched, err := connectionsAround(doc, from, ids)
	if err != nil {
		return nil, err
	}
	b.doc = clearOfOthers(doc, b.doc, from, r.ToGroupID, ids)
	for _, p := range slices.Collect(flow.In[*flow.Port](doc, b.inner)) {
		maps.Copy(touched, b.dissolve(p))
	}
	b.rewire(slices.Sorted(maps.Keys(touched)))
	return b.doc, nil
}

// connectionsAround returns the ids of a group's connections that have an end in some of its members.
func connectionsAround(doc *flow.Document, groupID string, ids []string) (map[string]bool, error) {
	around := map[string]bool{}
	for _, c := range closure(doc, ids) {
		for _, connection := range ConnectionsOf(doc, c.Info().ID) {
			if connection.GroupID == groupID {
				around[connection.ID] = true
			} else if c.Info().GroupID == groupID {
				return nil, refusal.Conflict.Errorf("%s cannot be moved, since it is connected outside its group; leave it out of the selection", doc.Describe(c))
			}
		}
	}
	return around, nil
}

// ConnectionsOf returns the connections that end at a component, and then those that start at it.
func ConnectionsOf(doc *flow.Document, id string) []*flow.Connection {
	return slices.AppendSeq(slices.Collect(doc.Incoming(id)), doc.Outgoing(id))
}

// border is the edge of the group inner, while the connections across it are mended.
type border struct {
	Regrouping
	doc   *flow.Document
	inner string
}

// levels returns the groups whose connections can have the source and the destination of c.
func (b *border) levels(c *flow.Connection) (source, destination string) {
	level := func(id string, facingOut ...flow.Kind) string {
		end := b.doc.Get(id)
		if slices.Contains(facingOut, end.Kind()) {
			return b.doc.Get(end.Info().GroupID).Info().GroupID
		}
		return end.Info().GroupID
	}
	return level(c.SourceID, flow.KindOutputPort, flow.KindRemoteOutputPort), level(c.DestinationID, flow.KindInputPort, flow.KindRemoteInputPort)
}

// neighbourLevel returns the group in which all that a port leads from and to now lies, if there is one.
func (b *border) neighbourLevel(in, out []*flow.Connection) (level string, found bool) {
	levels := map[string]bool{}
	for _, c := range in {
		level, _ = b.levels(c)
		levels[level] = true
	}
	for _, c := range out {
		_, level = b.levels(c)
		levels[level] = true
	}
	return level, len(levels) == 1 && len(in) > 0 && len(out) > 0
}

// dissolve takes out a port that the move has made needless, and returns the ids of the connections
// that are left of it. A funnel takes its place if it joins several, or if both sides hold data.
func (b *border) dissolve(p *flow.Port) map[string]bool {
	in, out := slices.Collect(b.doc.Incoming(p.ID)), slices.Collect(b.doc.Outgoing(p.ID))
	level, needless := b.neighbourLevel(in, out)
	if !needless || b.doc.Get(p.ID).Info().GroupID != b.inner || p.AllowRemoteAccess || b.holdsBack(p, out) {
		return nil
	}
	b.doc = b.doc.Without(p.ID)
	if len(in) == 1 && len(out) == 1 && !b.loopsFunnel(in[0], out[0]) && (b.Spare(in[0].ID) || b.Spare(out[0].ID)) {
		kept, dropped := out[0], in[0]
		if !b.Spare(dropped.ID) {
			kept, dropped = dropped, kept
		}
		kept = flow.Copy(kept)
		kept.SourceID, kept.Relationships, kept.DestinationID, kept.Bends = in[0].SourceID, in[0].Relationships, out[0].DestinationID, nil
		b.doc = b.doc.Without(dropped.ID).With(kept)
		return map[string]bool{kept.ID: true}
	}
	funnel := &flow.Funnel{Meta: flow.Meta{ID: uuid.NewString(), GroupID: level}}
	funnel.Position = besideEnd(b.doc, level, out[0].DestinationID, above, cellsOf(b.doc, level))
	changed, left := []flow.Component{funnel}, map[string]bool{}
	for _, c := range slices.Concat(in, out) {
		if c = flow.Copy(c); c.SourceID == p.ID {
			c.SourceID = funnel.ID
		} else {
			c.DestinationID = funnel.ID
		}
		c.Bends = nil
		changed, left[c.ID] = append(changed, c), true
	}
	b.doc = b.doc.With(changed...)
	return left
}

func (b *border) loopsFunnel(in, out *flow.Connection) bool {
	return in.SourceID == out.DestinationID && b.doc.Get(in.SourceID).Kind() == flow.KindFunnel
}

// holdsBack reports whether a port is all that keeps data from something that would take it.
func (b *border) holdsBack(p *flow.Port, out []*flow.Connection) bool {
	return p.State != flow.Running && slices.ContainsFunc(out, func(c *flow.Connection) bool {
		to := b.doc.Get(c.DestinationID)
		return to.Kind() == flow.KindFunnel || flow.StateOf(to) == flow.Running
	})
}

// rewire puts each connection in the group of its ends, or leads it through a new port.
func (b *border) rewire(connectionIDs []string) {
	var changed []flow.Component
	names, taken := namesIn(b.doc, b.inner), cellsOf(b.doc, b.inner)
	for _, id := range connectionIDs {
		c, exists := b.doc.Get(id).(*flow.Connection)
		if !exists {
			continue
		}
		source, destination := b.levels(c)
		c = flow.Copy(c)
		c.GroupID = destination
		if changed = append(changed, c); source == destination {
			continue
		}
		port := b.portFor(c, source == b.inner, names, taken)
		first := Continuation(c)
		first.GroupID, first.SourceID, first.Relationships, first.DestinationID = source, c.SourceID, c.Relationships, port.ID
		c.SourceID, c.Relationships, c.Bends = port.ID, nil, nil
		changed = append(changed, port, first)
	}
	b.doc = b.doc.With(changed...)
}

// Continuation returns a connection with a new id and no ends, which queues as c does.
func Continuation(c *flow.Connection) *flow.Connection {
	return &flow.Connection{
		Meta:              flow.Meta{ID: uuid.NewString(), GroupID: c.GroupID},
		BackPressureCount: c.BackPressureCount, BackPressureSize: c.BackPressureSize, Expiration: c.Expiration, Prioritizers: c.Prioritizers,
		LoadBalance: flow.DoNotLoadBalance, LoadBalanceCompression: flow.DoNotCompress,
	}
}

// portFor makes a port that runs, since nothing stood in the way of the connection before.
func (b *border) portFor(c *flow.Connection, output bool, names map[named]bool, taken grid) *flow.Port {
	p := flow.NewPort(output)
	p.ID, p.GroupID, p.State = uuid.NewString(), b.inner, flow.Running
	for g := range b.doc.Lineage(b.inner) {
		if b.doc.Engine(g.ID) == flow.EngineStateless { // the outermost one decides
			p.State = flow.Enabled
			if g.State == flow.Running {
				p.State = flow.Running
			}
		}
	}
	base, inside, side := "from "+b.title(c.SourceID), c.DestinationID, above
	if output {
		base, inside, side = cmp.Or(strings.Join(c.Relationships, ", "), "to "+b.title(c.DestinationID)), c.SourceID, below
	}
	base = fmt.Sprintf("%.100s", base)
	p.Name, p.Position = base, besideEnd(b.doc, b.inner, inside, side, taken)
	for n := 2; names[named{p.Kind(), p.Name}]; n++ {
		p.Name = fmt.Sprintf("%s %d", base, n)
	}
	names[named{p.Kind(), p.Name}] = true
	return p
}

func (b *border) title(id string) string {
	c := b.doc.Get(id)
	return cmp.Or(c.Info().Name, string(c.Kind()))
}
