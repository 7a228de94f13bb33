package flow

import (
	"iter"

	"runnel.example/runnel/internal/treap"
)

// Limits on a flow. The readers refuse what goes past them.
const (
	MaxBytes      = 128 << 20 // of a file
	MaxComponents = 250_000
	MaxDepth      = 100 // of groups within groups
)

// Document is a whole flow. It is immutable and safe for concurrent use; an edit returns a new
// Document that shares all it can with the old, and costs O(log n). Edits check nothing: Check does.
//
// Lookups that yield several components do so in order of id.
type Document struct {
	header Header
	rootID string
	size   int
	byID   treap.Map[Component]
	// index files each component under the keys that indexKeys gives it.
	index treap.Map[Component]
}

// Header is what a file holds besides components.
type Header struct {
	// ExternalServices are services that the flow refers to but does not hold, sorted by id.
	ExternalServices []ExternalService
	// Extra has, among others, a Registry snapshot's metadata and the parameter providers.
	Extra Extra
}

// ExternalService names a service of a group above the one that was downloaded.
type ExternalService struct {
	ID    string `key:"id" nifi:"identifier"`
	Name  string `key:"name" nifi:"name"`
	Extra Extra
}

// New returns a document that holds root and the given components.
func New(root *Group, components ...Component) *Document {
	return (&Document{rootID: root.ID}).With(root).With(components...)
}

// Prefixes of index keys.
const (
	byGroup         = "g"
	bySource        = "s"
	byDestination   = "d"
	byContextName   = "c"
	servicesByGroup = "v"
)

func indexPrefix(index, value string) string { return index + value + "\x00" }

func indexKeys(c Component) []string {
	m := c.Info()
	switch c := c.(type) {
	case *ParameterContext:
		return []string{indexPrefix(byContextName, m.Name) + m.ID}
	case *Service:
		return []string{indexPrefix(byGroup, m.GroupID) + m.ID, indexPrefix(servicesByGroup, m.GroupID) + m.ID}
	case *Connection:
		return []string{
			indexPrefix(byGroup, m.GroupID) + m.ID,
			indexPrefix(bySource, c.SourceID) + m.ID,
			indexPrefix(byDestination, c.DestinationID) + m.ID,
		}
	default:
		return []string{indexPrefix(byGroup, m.GroupID) + m.ID}
	}
}

// With returns d with the components added, each replacing any of the same id.
func (d *Document) With(components ...Component) *Document {
	next := *d
	byID, index := make(map[string]Component, len(components)), make(map[string]Component, 2*len(components))
	for _, c := range components {
		byID[c.Info().ID] = c
	}
	for id, c := range byID {
		next.unindex(id)
		next.size++
		for _, key := range indexKeys(c) {
			index[key] = c
		}
	}
	next.byID, next.index = next.byID.WithAll(byID), next.index.WithAll(index)
	return &next
}

// Without returns d lacking those components, and only those: a group's members and a
// processor's connections stay. The root group cannot be removed.
func (d *Document) Without(ids ...string) *Document {
	next := *d
	for _, id := range ids {
		if id != d.rootID {
			next.unindex(id)
			next.byID = next.byID.Without(id)
		}
	}
	return &next
}

func (d *Document) unindex(id string) {
	if old := d.Get(id); old != nil {
		d.size--
		for _, key := range indexKeys(old) {
			d.index = d.index.Without(key)
		}
	}
}

// Header returns what the file held besides components.
func (d *Document) Header() Header { return d.header }

// WithHeader returns d with another header.
func (d *Document) WithHeader(h Header) *Document {
	next := *d
	next.header = h
	return &next
}

// Len returns the number of components.
func (d *Document) Len() int { return d.size }

// Root returns the outermost group.
func (d *Document) Root() *Group { return d.Group(d.rootID) }

// Get returns the component of that id, or nil.
func (d *Document) Get(id string) Component { return d.byID.Get(id) }

// Group returns the group of that id, or nil.
func (d *Document) Group(id string) *Group {
	g, _ := d.Get(id).(*Group)
	return g
}

// Components yields every component.
func (d *Document) Components() iter.Seq[Component] { return d.byID.Values("") }

// Members yields what a group or a remote group holds directly.
func (d *Document) Members(groupID string) iter.Seq[Component] {
	return d.index.Values(indexPrefix(byGroup, groupID))
}

// Descendants yields what a group holds at any depth, each group before its members.
func (d *Document) Descendants(groupID string) iter.Seq[Component] {
	return func(yield func(Component) bool) { d.descend(groupID, yield) }
}

func (d *Document) descend(groupID string, yield func(Component) bool) bool {
	for c := range d.Members(groupID) {
		holds := c.Kind() == KindGroup || c.Kind() == KindRemoteGroup
		if !yield(c) || holds && !d.descend(c.Info().ID, yield) {
			return false
		}
	}
	return true
}

// Incoming yields the connections that end at a component.
func (d *Document) Incoming(id string) iter.Seq[*Connection] {
	return only[*Connection](d.index.Values(indexPrefix(byDestination, id)))
}

// Outgoing yields the connections that start at a component.
func (d *Document) Outgoing(id string) iter.Seq[*Connection] {
	return only[*Connection](d.index.Values(indexPrefix(bySource, id)))
}

// All yields every component of one type: flow.All[*flow.Processor](d).
func All[T Component](d *Document) iter.Seq[T] { return only[T](d.Components()) }

// In yields a group's direct members of one type.
func In[T Component](d *Document, groupID string) iter.Seq[T] { return only[T](d.Members(groupID)) }

// Under yields a group's members of one type, at any depth.
func Under[T Component](d *Document, groupID string) iter.Seq[T] {
	return only[T](d.Descendants(groupID))
}

func only[T Component](components iter.Seq[Component]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for c := range components {
			if typed, ok := c.(T); ok && !yield(typed) {
				return
			}
		}
	}
}

// Replaced yields the old and new form of each id whose component is not the same pointer in a
// and b; one of the two is nil for a component added or removed. Its cost follows the number of
// edits when b was made from a. Two loads of one file share no pointer: Diff compares content.
func Replaced(a, b *Document) iter.Seq2[Component, Component] { return treap.Diff(a.byID, b.byID) }
