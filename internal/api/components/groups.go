package components

import (
	"math"
	"slices"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// The update strategies.
const (
	directChildren = "DIRECT_CHILDREN"
	allDescendants = "ALL_DESCENDANTS"
)

func registerGroups(r *rest.Router, n *node.Node) {
	f := family[*flow.Group, wire.ProcessGroupEntity]{
		n: n, kind: flow.KindGroup, noun: "a process group", show: showGroup, blank: newGroup, apply: applyGroup,
		head: func(e *wire.ProcessGroupEntity) head {
			if e.Component == nil {
				return head{}
			}
			return head{revision: e.Revision, component: &e.Component.Component}
		},
	}
	f.register(r)
	rest.Get(r, "/process-groups/{id}/process-groups", "List the groups in a group.", func(call *rest.Call) (wire.ProcessGroupsEntity, error) {
		list, err := f.list(call, false)
		return wire.ProcessGroupsEntity{ProcessGroups: list}, err
	})
}

func newGroup(_ resource.View, parent *flow.Group, e *wire.ProcessGroupEntity) (*flow.Group, error) {
	if e.VersionedFlowSnapshot != nil {
		return nil, refusal.Invalid.Errorf("not supported: versionedFlowSnapshot here; send the flow to /process-groups/{id}/process-groups/import")
	}
	return flow.NewGroup(parent), nil
}

func applyGroup(v resource.View, g *flow.Group, e *wire.ProcessGroupEntity) (*flow.Document, error) {
	doc, err := ConfigureGroup(v, g, e)
	if err != nil || e.Component.ParameterContext == nil || v.Document.Group(g.ID) == nil {
		return doc, err
	}
	for c := range flow.Under[flow.Configurable](v.Document, g.ID) {
		m := c.Info()
		if doc.Group(m.GroupID).ParameterContext != v.Document.Group(m.GroupID).ParameterContext && len(v.Extension(m.ID).Parameters) > 0 {
			if err := checkAtRest(v, c, "change the parameter context, whose parameters are in use"); err != nil {
				return nil, err
			}
		}
	}
	return doc, nil
}

// ConfigureGroup returns the flow after a request. It changes g, which must be a copy. Only another
// engine needs the group at rest, since the queues of a stateless group do not keep what they hold.
func ConfigureGroup(v resource.View, g *flow.Group, e *wire.ProcessGroupEntity) (*flow.Document, error) {
	req, was := e.Component, v.Document.Group(g.ID)
	place(g, req.Position)
	if req.VersionControlInformation != nil {
		return nil, refusal.Conflict.Errorf("the group cannot be put under version control, since there is no registry client")
	}
	var set patch
	set.requiredName(&g.Name, req.Name, was == nil)
	set.text("comments", &g.Comments, req.Comments, maxText)
	set.text("logFileSuffix", &g.LogFileSuffix, req.LogFileSuffix, maxName)
	choose(&set, "flowfileConcurrency", &g.Concurrency, req.FlowfileConcurrency, g.Concurrency.Choices())
	choose(&set, "flowfileOutboundPolicy", &g.OutboundPolicy, req.FlowfileOutboundPolicy, g.OutboundPolicy.Choices())
	set.duration("defaultFlowFileExpiration", &g.DefaultExpiration, req.DefaultFlowFileExpiration)
	number(&set, "defaultBackPressureObjectThreshold", &g.DefaultBackPressureCount, req.DefaultBackPressureObjectThreshold, 0, math.MaxInt64)
	set.dataSize("defaultBackPressureDataSizeThreshold", &g.DefaultBackPressureSize, req.DefaultBackPressureDataSizeThreshold)
	choose(&set, "executionEngine", &g.Engine, req.ExecutionEngine, g.Engine.Choices())
	number(&set, "maxConcurrentTasks", &g.MaxConcurrentTasks, req.MaxConcurrentTasks, 1, plan.MaxConcurrentTasks)
	set.duration("statelessFlowTimeout", &g.StatelessTimeout, req.StatelessFlowTimeout)
	strategy := directChildren
	choose(&set, "processGroupUpdateStrategy", &strategy, ifSet(e.ProcessGroupUpdateStrategy), []string{directChildren, allDescendants})
	if set.err != nil {
		return nil, set.err
	}
	doc := v.Document.With(g)
	if was != nil && doc.Engine(g.ID) != v.Document.Engine(g.ID) {
		if err := checkCanChangeEngine(v, was); err != nil {
			return nil, err
		}
	}
	if req.ParameterContext == nil {
		return doc, nil
	}
	groups := []*flow.Group{g}
	if strategy == allDescendants {
		groups = slices.AppendSeq(groups, flow.Under[*flow.Group](doc, g.ID))
	}
	return bind(v, doc, groups, req.ParameterContext.ID)
}

func checkCanChangeEngine(v resource.View, g *flow.Group) error {
	const to = "change the execution engine"
	if statelessRuns(v, g) {
		return refusal.Conflict.Errorf("cannot %s: %s is running; stop it first", to, v.NameOf(g))
	}
	for c := range v.Document.Descendants(g.ID) {
		if err := checkAtRest(v, c, to); err != nil {
			return err
		}
		if c.Kind() == flow.KindConnection {
			if queued, _ := v.Node.Data.Queue(c.Info().ID).Size(); queued.Count > 0 {
				return refusal.Conflict.Errorf("cannot %s: %s holds data; let it drain or empty it first", to, v.NameOf(c))
			}
		}
	}
	return nil
}

// bind gives groups a parameter context, or takes theirs away if its id is empty.
func bind(v resource.View, doc *flow.Document, groups []*flow.Group, contextID string) (*flow.Document, error) {
	var name string
	var parameters map[string]flow.Parameter
	if contextID != "" {
		context, err := resource.Find[*flow.ParameterContext](v.Snapshot, flow.KindParameterContext, contextID)
		if err != nil {
			return nil, err
		}
		name = context.Name
		if parameters, err = doc.ContextParameters(name); err != nil {
			return nil, err
		}
	}
	for _, g := range groups {
		if g.ParameterContext == name {
			continue
		}
		if err := checkCanRebind(v, g, name, parameters); err != nil {
			return nil, err
		}
		g = flow.Copy(g)
		g.ParameterContext = name
		doc = doc.With(g)
	}
	return doc, nil
}

func checkCanRebind(v resource.View, g *flow.Group, contextName string, parameters map[string]flow.Parameter) error {
	for _, name := range []string{g.ParameterContext, contextName} {
		if context := v.Document.Context(name); context != nil {
			if err := v.Allow(control.Component.Read(context.ID)); err != nil {
				return err
			}
		}
	}
	for c := range flow.In[flow.Configurable](v.Document, g.ID) {
		if len(v.Extension(c.Info().ID).Parameters) == 0 {
			continue
		}
		for _, setting := range c.Config().Settings(v.Catalog.FlowType(c.Kind(), c.Config().Type)) {
			if setting.Value == nil || setting.IsSecret() {
				continue
			}
			for _, name := range expression.References(*setting.Value, true) {
				if p, found := parameters[name]; found && p.Sensitive != setting.Sensitive {
					return refusal.Conflict.Errorf("cannot change the parameter context: a property of %s refers to the parameter %q, and only one of the two is sensitive", v.NameOf(c), name)
				}
			}
		}
	}
	return nil
}
