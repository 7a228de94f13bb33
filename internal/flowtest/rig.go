package flowtest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Rig is a flow that is wired for a test. An inlet is a connection from a funnel
// that nothing feeds, and an outlet one to a funnel that leads nowhere.
type Rig struct {
	*plan.Plan
	Catalog *plan.Catalog
	// Inlets are the ids of connections.
	Inlets []string
	// Outlets are the ids of connections, by the names that the test has for them.
	Outlets map[string]string
	// Port is $TEST_PORT, if the test sends anything to it.
	Port string
	// Network is "tcp" or "udp" if what it sends there is not HTTP.
	Network string

	// inletOf is by an input's "to".
	inletOf map[string]string
}

// wiring is a Rig in the making.
type wiring struct {
	*subject
	Rig
	// bare is the plan of the subject before it is wired, which knows its relationships.
	bare *plan.Plan
}

func newRig(s *spec, dir string, catalog *plan.Catalog) (*Rig, error) {
	b, err := newSubject(s, dir, catalog)
	if err != nil {
		return nil, err
	}
	b.isolate()
	if err := b.stubOut(s.Stubs); err != nil {
		return nil, err
	}
	w := &wiring{subject: b, bare: plan.New(b.doc, b.catalog), Rig: Rig{Catalog: b.catalog, Outlets: map[string]string{}, inletOf: map[string]string{}}}
	allowed, err := b.checkContained(w.bare, s.Allow)
	if err != nil {
		return nil, err
	}
	w.dropSchedules()
	if s.Flow != nil {
		w.dropUnusedServices(allowed)
	}
	if processor := w.bare.Processors.Get(b.id); processor != nil {
		w.wireProcessor(processor, s)
	} else if err := w.wireGroup(s); err != nil {
		return nil, err
	}
	doc := enclose(w.doc)
	if problems := doc.Check(); problems != nil {
		return nil, problems
	}
	w.Plan = plan.New(engine.Started(doc), b.catalog)
	return &w.Rig, nil
}

// outerID is the group around the flow's root, which gives the root's ports somewhere to lead.
var outerID = flow.DeriveID("", flow.KindGroup, "flow test")

func enclose(doc *flow.Document) *flow.Document {
	parts := slices.Collect(doc.Components())
	if !slices.ContainsFunc(parts, func(c flow.Component) bool { return c.Info().GroupID == outerID }) {
		return doc
	}
	outer, root := flow.NewGroup(nil), *doc.Root()
	outer.Meta, root.GroupID = flow.Meta{ID: outerID, Name: "Test"}, outerID
	return flow.New(outer, parts...).With(&root).WithHeader(doc.Header())
}

// path is a component's path as a test writes it, which leaves out an enclosed root.
func (r *Rig) path(id string) string {
	path := r.Document.Path(id)
	for root := range flow.In[*flow.Group](r.Document, outerID) {
		path = strings.TrimPrefix(path, r.Document.Path(root.ID)+"/")
	}
	return path
}

func (w *wiring) dropSchedules() {
	for p := range flow.All[*flow.Processor](w.doc) {
		eager := *p
		eager.Strategy, eager.Schedule, eager.Yield, eager.ExecutionNode = flow.TimerDriven, "0 sec", "10 ms", flow.AllNodes
		w.doc = w.doc.With(&eager)
	}
}

// dropUnusedServices keeps a service of a stubbed processor from connecting to anything.
func (w *wiring) dropUnusedServices(allowed map[string]bool) {
	used := map[*plan.Service]bool{}
	for p := range w.bare.Processors.All() {
		for _, service := range p.AllServices() {
			used[service] = used[service] || p.State != flow.Disabled
		}
	}
	for service := range w.bare.Services.All() {
		if allowed[service.ID] {
			for _, needed := range append(service.AllServices(), service) {
				used[needed] = true
			}
		}
	}
	for service := range w.bare.Services.All() {
		id := service.ID
		if !used[service] {
			w.doc = w.doc.Without(id)
		}
	}
}

func (w *wiring) wireProcessor(p *plan.Processor, s *spec) {
	if p.Checked == nil {
		return // the plan will say that the type is unknown
	}
	given := slices.ContainsFunc(s.rounds(), func(r round) bool { return r.In != nil })
	if given || p.Checked.Description.Input == component.InputRequired {
		w.inletOf[""] = w.inlet(p.ID, p.GroupID)
	}
	for _, r := range p.Checked.Relationships {
		w.watch(r.Name, p, r)
	}
}

func (w *wiring) wireGroup(s *spec) error {
	parent := w.doc.Group(w.id).GroupID
	if parent == "" {
		parent = outerID
	}
	ports := map[string]string{}
	for port := range flow.In[*flow.Port](w.doc, w.id) {
		if port.Output {
			w.outlet(port.Name, port.ID, parent)
		} else {
			ports[port.Name] = w.inlet(port.ID, parent)
		}
	}
	for _, r := range s.rounds() {
		for _, in := range r.In {
			if err := w.wireInput(in.To, ports); err != nil {
				return at(in.line, err)
			}
		}
		for _, name := range sortedKeys(r.Out) {
			if err := w.wireOutput(name); err != nil {
				return at(r.lineOf(name), err)
			}
		}
	}
	return nil
}

func (w *wiring) wireInput(to string, ports map[string]string) error {
	switch {
	case w.inletOf[to] != "":
	case ports[to] != "":
		w.inletOf[to] = ports[to]
	case to == "" && len(ports) == 1:
		w.inletOf[to] = w.Inlets[0]
	case to == "":
		return fmt.Errorf(`the group has %d input ports, so the input needs "to"`, len(ports))
	default:
		p, err := w.processor(to)
		if hint := flow.Hint(to, sortedKeys(ports)); err != nil && hint != "" {
			return fmt.Errorf("there is no input port %q%s", to, hint)
		} else if err != nil {
			return err
		}
		w.inletOf[to] = w.inlet(p.ID, p.GroupID)
	}
	return nil
}

func (w *wiring) wireOutput(name string) error {
	if w.Outlets[name] != "" {
		return nil
	}
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return fmt.Errorf("there is no output port %q%s", name, flow.Hint(name, sortedKeys(w.Outlets)))
	}
	p, err := w.processor(name[:slash])
	if err != nil || p.Checked == nil {
		return err
	}
	var names []string
	for _, r := range p.Checked.Relationships {
		if names = append(names, r.Name); r.Name == name[slash+1:] {
			w.watch(name, p, r)
			return nil
		}
	}
	return fmt.Errorf("%s has no relationship %q%s", p.Name, name[slash+1:], flow.Hint(name[slash+1:], names))
}

// processor finds a processor that can be wired to.
func (w *wiring) processor(path string) (*plan.Processor, error) {
	id, err := w.find(path, flow.KindProcessor)
	if err != nil {
		return nil, err
	}
	p := w.bare.Processors.Get(id)
	if w.doc.Engine(p.GroupID) == flow.EngineStateless {
		return nil, errors.New("a stateless group can be fed and watched only through its ports")
	}
	return p, nil
}

func (w *wiring) watch(name string, p *plan.Processor, r *component.Relationship) {
	watched := *w.doc.Get(p.ID).(*flow.Processor)
	watched.AutoTerminated = slices.DeleteFunc(slices.Clone(watched.AutoTerminated), func(terminated string) bool {
		return p.Checked.Relationship(terminated) == r
	})
	w.doc = w.doc.With(&watched)
	w.outlet(name, p.ID, p.GroupID).Relationships = []string{r.Name}
}

func (w *wiring) inlet(to, groupID string) string {
	c, funnel := w.stump(groupID, "inlet", to)
	if c.SourceID, c.DestinationID = funnel, to; !slices.Contains(w.Inlets, c.ID) {
		w.Inlets = append(w.Inlets, c.ID)
	}
	w.doc = w.doc.With(c)
	return c.ID
}

func (w *wiring) outlet(name, from, groupID string) *flow.Connection {
	c, funnel := w.stump(groupID, "outlet", name)
	c.SourceID, c.DestinationID = from, funnel
	w.doc, w.Outlets[name] = w.doc.With(c), c.ID
	return c
}

// stump adds a funnel, and returns it with a connection whose ends are still to be set.
func (w *wiring) stump(groupID string, names ...string) (c *flow.Connection, funnelID string) {
	funnel := &flow.Funnel{Meta: flow.Meta{ID: flow.DeriveID(groupID, flow.KindFunnel, names...), GroupID: groupID}}
	w.doc = w.doc.With(funnel)
	return Pipe(groupID, funnel.ID), funnel.ID
}

// Pipe returns a connection that keeps its order and never pushes back. Its id
// derives from key, and is also its name.
func Pipe(groupID, key string) *flow.Connection {
	c, id := flow.NewConnection(flow.NewGroup(nil)), flow.DeriveID(groupID, flow.KindConnection, key)
	c.Meta = flow.Meta{ID: id, GroupID: groupID, Name: id}
	c.BackPressureCount, c.BackPressureSize, c.Prioritizers = 0, "0 B", []string{flow.FirstInFirstOut}
	return c
}
