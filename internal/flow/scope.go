package flow

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Lineage yields a group and then its ancestors, ending with the root.
func (d *Document) Lineage(groupID string) iter.Seq[*Group] {
	return func(yield func(*Group) bool) {
		// The bound ends the walk in a document whose groups hold each other, which Check refuses.
		g := d.Group(groupID)
		for depth := 0; g != nil && depth <= MaxDepth && yield(g); depth++ {
			g = d.Group(g.GroupID)
		}
	}
}

// Within reports whether a group is outerID or one of its descendants.
func (d *Document) Within(groupID, outerID string) bool {
	for g := range d.Lineage(groupID) {
		if g.ID == outerID {
			return true
		}
	}
	return false
}

// Engine returns the execution engine in effect in a group: EngineStandard or EngineStateless.
func (d *Document) Engine(groupID string) Engine {
	for g := range d.Lineage(groupID) {
		if g.Engine == EngineStandard || g.Engine == EngineStateless {
			return g.Engine
		}
	}
	return EngineStandard
}

// VisibleServices yields the services that a group's members may use: its own, then its
// ancestors'. With no group, they are the controller's own, which only see each other.
func (d *Document) VisibleServices(groupID string) iter.Seq[*Service] {
	own := func(groupID string) iter.Seq[*Service] {
		return only[*Service](d.index.Values(indexPrefix(servicesByGroup, groupID)))
	}
	if groupID == "" {
		return own("")
	}
	return func(yield func(*Service) bool) {
		for g := range d.Lineage(groupID) {
			for s := range own(g.ID) {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// Service returns the service that a property value refers to, if it is visible from the group,
// and otherwise nil. The value may also be an instance id, which is what NiFi leaves in parameters.
func (d *Document) Service(groupID, ref string) *Service {
	if s, ok := d.Get(ref).(*Service); ok && (groupID == s.GroupID || d.Within(groupID, s.GroupID)) {
		return s
	}
	for s := range d.VisibleServices(groupID) {
		if ref != "" && (s.InstanceID == ref || s.VersionedID == ref) {
			return s
		}
	}
	return nil
}

// FromNiFi1 reports whether NiFi 1.x saved a processor. One from a third party's bundle is judged
// by the Apache processors in its group.
func (d *Document) FromNiFi1(p *Processor) bool {
	if p.Bundle.Group == apacheGroup {
		return p.FromNiFi1()
	}
	for other := range In[*Processor](d, p.GroupID) {
		if other.Bundle.Group == apacheGroup {
			return other.FromNiFi1()
		}
	}
	return false
}

// Path names a component for people, by the groups below the root: "Ingest/Parse/SplitJson".
// A connection is "Ingest/GetFile -[success]-> PutFile". An unknown id is returned as it is.
func (d *Document) Path(id string) string {
	c := d.Get(id)
	if c == nil {
		return id
	}
	names := []string{d.title(c)}
	// Not part of the title, by which Diff matches: an edit nearby would change it.
	if c, ok := c.(*Connection); ok {
		source := d.endTitle(c, c.SourceID)
		names[0] = source + d.after(c.SourceID) + strings.TrimPrefix(names[0], source) + d.before(c.DestinationID)
	}
	groupID := c.Info().GroupID
	if remote, ok := d.Get(groupID).(*RemoteGroup); ok {
		names, groupID = append(names, d.title(remote)), remote.GroupID
	}
	for g := range d.Lineage(groupID) {
		if g.ID != d.rootID {
			names = append(names, d.title(g))
		}
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

// Describe gives a component's kind and path: processor "Ingest/GetFile".
func (d *Document) Describe(c Component) string {
	id := c.Info().ID
	return fmt.Sprintf("%s %q", c.Kind(), d.Path(id)+cmp.Or(d.after(id), d.before(id)))
}

// DescribeAll describes one component, or counts several.
func (d *Document) DescribeAll(ids []string) string {
	if len(ids) == 1 && d.Get(ids[0]) != nil {
		return d.Describe(d.Get(ids[0]))
	}
	return fmt.Sprintf("%d components", len(ids))
}

// after and before place a funnel, which has no name, by a neighbour. For anything else they are empty.
func (d *Document) after(id string) string {
	return d.beside(id, " after ", d.Incoming(id), func(c *Connection) string { return c.SourceID })
}

func (d *Document) before(id string) string {
	return d.beside(id, " before ", d.Outgoing(id), func(c *Connection) string { return c.DestinationID })
}

func (d *Document) beside(id, word string, connections iter.Seq[*Connection], end func(*Connection) string) string {
	if funnel, ok := d.Get(id).(*Funnel); ok && funnel.Name == "" {
		// Only the first is looked at, since a funnel may have thousands.
		for c := range connections {
			if neighbour := d.Get(end(c)); neighbour != nil && neighbour.Info().Name != "" {
				return word + d.endTitle(c, end(c))
			}
			break
		}
	}
	return ""
}

// title is a component's name, or what stands in for one.
func (d *Document) title(c Component) string {
	switch c := c.(type) {
	case *Connection:
		arrow := " -> "
		if len(c.Relationships) > 0 {
			arrow = " -[" + strings.Join(c.Relationships, ", ") + "]-> "
		}
		return d.endTitle(c, c.SourceID) + arrow + d.endTitle(c, c.DestinationID)
	case *Label:
		line, _, _ := strings.Cut(strings.TrimSpace(c.Text), "\n")
		return cmp.Or(c.Name, fmt.Sprintf("%.40s", line), string(KindLabel))
	default:
		return cmp.Or(c.Info().Name, string(c.Kind()))
	}
}

func (d *Document) endTitle(c *Connection, id string) string {
	end := d.Get(id)
	if end == nil || end.Kind() == KindConnection {
		return id
	}
	if owner := d.Get(end.Info().GroupID); owner != nil && owner.Info().ID != c.GroupID {
		return cmp.Or(owner.Info().Name, string(owner.Kind())) + "/" + d.title(end)
	}
	return d.title(end)
}
