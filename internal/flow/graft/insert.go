package graft

import (
	"cmp"
	"maps"
	"slices"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Options say how a file is put into a flow. With none set, all that is added is stopped or
// disabled, all that was there keeps its state, and no parameter loses its value.
type Options struct {
	Catalog flow.Catalog
	// Parameters says what becomes of contexts that the flow has already.
	Parameters Policy
	// Values are for the file's parameters, by name. They win over the file's and the flow's.
	Values map[string]string
	// Start runs what is added and enables its services, unless the file has it disabled.
	// StartAll does so for what was there and stood still, too.
	Start, StartAll bool
	// Original returns the component that had an instance id, if a copy may have its secrets.
	Original func(instanceID string) flow.Component
	// Seed makes the fresh ids repeatable. They are random without it.
	Seed string
}

// Result is a flow with a file put in.
type Result struct {
	Document *flow.Document
	// Added is the ids of the group's new direct members.
	Added []string
}

// Instantiate adds a file as a new group. That takes its id, parent, name and position from at.
func Instantiate(doc *flow.Document, at flow.Meta, file *flow.Document, o Options) (Result, error) {
	parent := doc.Group(at.GroupID)
	if parent == nil {
		return Result{}, noGroup(at.GroupID)
	}
	if doc.Get(at.ID) != nil {
		return Result{}, refusal.Conflict.Errorf("the id %s is taken", at.ID)
	}
	g := flow.NewGroup(parent)
	g.Meta = at
	if at.Position == nil {
		g.Position = new(newGrid(slices.Collect(doc.Members(parent.ID))).claim(flow.Point{}))
	}
	return Sync(doc.With(g), g.ID, file, o)
}

// Paste adds the members of a file's root to a group. They are new components and no version of
// the file's, so they do not remember its ids. A port whose name is taken is renamed.
func Paste(doc *flow.Document, groupID string, file *flow.Document, o Options) (Result, error) {
	g, err := newGrafting(doc, groupID, file, o)
	if err != nil {
		return Result{}, err
	}
	g.outside = groupID
	g.assignIDs()
	taken, added := namesIn(doc, groupID), g.components()
	for _, c := range added {
		m := c.Info()
		m.VersionedID = m.ID
		if _, isPort := c.(*flow.Port); isPort && m.GroupID == groupID {
			for taken[named{c.Kind(), m.Name}] {
				m.Name = "Copy of " + m.Name
			}
			taken[named{c.Kind(), m.Name}] = true
		}
	}
	return g.finish(doc, added)
}

// grafting is one file on its way into one group.
type grafting struct {
	Options
	live, file *flow.Document
	// groupID takes the place of the file's root. The file may use the services that outside sees.
	groupID, outside string
	// members is all in the file's root, each group before what it holds.
	members []flow.Component
	// matches and ids are keyed by a component's id in the file. The first has what it takes the
	// place of, if anything, and the second its id in the flow.
	matches map[string]flow.Component
	ids     map[string]string
	// relabelled has what gets another versioned id, by which a service can then no longer be found.
	relabelled map[string]bool
	// contextNames has the contexts that get another name.
	contextNames map[string]string
	// external remembers what each reference that leaves the file leads to.
	external map[string]string
}

func newGrafting(doc *flow.Document, groupID string, file *flow.Document, o Options) (g *grafting, err error) {
	if doc.Group(groupID) == nil {
		return nil, noGroup(groupID)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Values)) {
		if file, err = file.WithParameter(name, o.Values[name]); err != nil {
			return nil, refusal.Invalid.Wrap(err)
		}
	}
	o.Seed = cmp.Or(o.Seed, uuid.NewString())
	g = &grafting{
		Options: o, live: doc, file: file, groupID: groupID, outside: doc.Group(groupID).GroupID,
		members: slices.Collect(file.Descendants(file.Root().ID)),
		matches: map[string]flow.Component{}, relabelled: map[string]bool{}, external: map[string]string{},
	}
	for _, c := range g.members {
		// To drop it would have a source take again what it has taken.
		if state := c.Info().Extra["componentState"]; state != "" && state != "null" && state != "{}" {
			return nil, refusal.Invalid.Errorf("not supported: %s comes with its state; download the flow without component state", file.Describe(c))
		}
	}
	g.contextNames = g.renamedContexts()
	return g, nil
}

func (g *grafting) freshID(c flow.Component) string {
	id := flow.DeriveID(g.Seed, c.Kind(), c.Info().ID)
	for g.live.Get(id) != nil {
		id = flow.DeriveID(id, c.Kind())
	}
	return id
}

func (g *grafting) assignIDs() {
	g.ids = make(map[string]string, len(g.members)+1)
	g.ids[g.file.Root().ID] = g.groupID
	for _, c := range g.members {
		if old := g.matches[c.Info().ID]; old != nil {
			g.ids[c.Info().ID] = old.Info().ID
		} else {
			g.ids[c.Info().ID] = g.freshID(c)
		}
	}
}

// components returns copies of the members, as they are to be in the flow.
func (g *grafting) components() []flow.Component {
	components := make([]flow.Component, len(g.members))
	for i, c := range g.members {
		components[i] = g.translate(c)
		if old := g.matches[c.Info().ID]; old != nil {
			g.inherit(components[i], old)
		} else if g.Original != nil && c.Info().InstanceID != "" {
			g.keepSecrets(components[i], g.Original(c.Info().InstanceID))
		}
	}
	g.place(components)
	g.setStates(components)
	return components
}

// translate returns a copy of one of the file's components that speaks of the flow's ids.
func (g *grafting) translate(original flow.Component) flow.Component {
	c, was := flow.Copy(original), original.Info()
	m := c.Info()
	m.ID, m.GroupID, m.VersionedID, m.InstanceID, m.Extra = g.ids[was.ID], g.ids[was.GroupID], was.FileID(), "", portable(was.Extra)
	switch c := c.(type) {
	case *flow.Group:
		c.ParameterContext = g.contextName(c.ParameterContext)
	case *flow.Connection:
		c.SourceID, c.DestinationID = g.ids[c.SourceID], g.ids[c.DestinationID]
	case flow.Configurable:
		*c.Config() = lean(c.Config(), flow.FindType(g.Catalog, c.Kind(), c.Config().Type))
		*c.Config() = withServices(c, g.Catalog, func(name, ref string) string {
			return cmp.Or(g.service(was.GroupID, ref), g.chosenService(was.ID, name, ref), ref)
		})
	}
	return flow.Conceal(c, g.Catalog)
}

// service returns the id in the flow of what a reference in the file leads to, or "". One that the
// file lacks is looked for outside: by id, and then by a name that only one service there has.
func (g *grafting) service(fileGroupID, ref string) string {
	if s := g.file.Service(fileGroupID, ref); s != nil {
		return g.ids[s.ID]
	}
	id, known := g.external[ref]
	if known || g.outside == "" {
		return id
	}
	if s := g.live.Service(g.outside, ref); s != nil {
		id = s.ID
	} else if namesakes := g.servicesNamed(cmp.Or(g.externalName(ref), ref)); len(namesakes) == 1 {
		id = namesakes[0].ID
	}
	g.external[ref] = id
	return id
}

func (g *grafting) servicesNamed(name string) []*flow.Service {
	return slices.DeleteFunc(slices.Collect(g.live.VisibleServices(g.outside)), func(s *flow.Service) bool { return name == "" || s.Name != name })
}

func (g *grafting) externalName(ref string) string {
	services := g.file.Header().ExternalServices
	if i, found := slices.BinarySearchFunc(services, ref, func(s flow.ExternalService, id string) int { return cmp.Compare(s.ID, id) }); found {
		return services[i].Name
	}
	return ""
}

// chosenService returns the service outside that someone has put in place of one that the file
// names and the flow lacks, or "".
func (g *grafting) chosenService(fileID, property, ref string) string {
	if old, ok := g.matches[fileID].(flow.Configurable); ok && g.outside != "" && g.externalName(ref) != "" {
		if chosen, _ := old.Config().Properties.Get(property); g.live.Service(g.outside, chosen) != nil {
			return chosen
		}
	}
	return ""
}

// finish puts components and the file's contexts into doc.
func (g *grafting) finish(doc *flow.Document, components []flow.Component) (Result, error) {
	contexts, err := g.contexts()
	if err != nil {
		return Result{}, err
	}
	result := Result{Document: doc}
	for _, c := range components {
		if m := c.Info(); m.GroupID == g.groupID && g.live.Get(m.ID) == nil {
			result.Added = append(result.Added, m.ID)
		}
	}
	changed := slices.DeleteFunc(append(components, contexts...), func(c flow.Component) bool { return flow.Equal(doc.Get(c.Info().ID), c) })
	if len(changed) > 0 {
		result.Document = g.withNeededServices(doc.With(changed...), changed)
	}
	return result, nil
}

// local lists the fields of NiFi's JSON that only mean something where they were written.
var local = []string{"versionedFlowCoordinates", "externalControllerServiceReferences", "groupIdentifier", "componentState", "referencedAssets"}

func portable(extra flow.Extra) (kept flow.Extra) {
	for name, value := range extra {
		if !slices.Contains(local, name) {
			kept = kept.With(name, value)
		}
	}
	return kept
}

// lean returns e without what the catalog says anyway, which is most of a download's bulk.
func lean(e *flow.Extension, t *flow.Type) flow.Extension {
	next := *e
	if t == nil {
		return next
	}
	next.Properties, next.Descriptors = flow.Properties{}, nil
	for name, value := range e.Properties {
		if value != nil || t.Property(name) == nil {
			next.Properties[name] = value
		}
	}
	for name, d := range e.Descriptors {
		if p := t.Property(name); p == nil || d.Sensitive && !p.Sensitive || d.Service && !p.Service || len(d.Extra.Unknown()) > 0 {
			if next.Descriptors == nil {
				next.Descriptors = map[string]flow.Descriptor{}
			}
			next.Descriptors[name] = d
		}
	}
	return next
}
