package flow

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// Check returns what is wrong with the document's structure, or nil. It knows no types: whether
// properties, relationships and durations are valid is for the engine to say.
// The writers and the engine take only documents that pass, as all that the readers return do.
func (d *Document) Check() Problems { return d.checkEach(d.Components()) }

// CheckSince is Check for a document that was made from one that passed. Its cost
// follows the edit, unless that moves what others lie in, or takes away a name that they refer to.
func (d *Document) CheckSince(before *Document) Problems {
	var touched []Component
	for was, is := range Replaced(before, d) {
		if reshapes(was, is) {
			return d.Check()
		}
		if is != nil {
			touched = append(touched, is)
		}
		switch id := cmp.Or(is, was).Info().ID; {
		case is != nil && is.Kind() == KindParameterContext:
			touched = slices.AppendSeq(touched, d.index.Values(byContextName))
		case is == nil && (was.Kind() == KindGroup || was.Kind() == KindRemoteGroup):
			touched = slices.AppendSeq(touched, d.Members(id))
		case was != nil:
			touched = slices.AppendSeq(touched, d.index.Values(indexPrefix(bySource, id)))
			touched = slices.AppendSeq(touched, d.index.Values(indexPrefix(byDestination, id)))
		}
	}
	return d.checkEach(slices.Values(touched))
}

func reshapes(was, is Component) bool {
	removed := is == nil
	switch was := was.(type) {
	case *Group:
		is, ok := is.(*Group)
		return !removed && (!ok || is.GroupID != was.GroupID || is.Engine != was.Engine)
	case *RemoteGroup:
		is, ok := is.(*RemoteGroup)
		return !removed && (!ok || is.GroupID != was.GroupID)
	case *ParameterContext:
		is, ok := is.(*ParameterContext)
		return !ok || is.Name != was.Name
	}
	return false
}

func (d *Document) checkEach(components iter.Seq[Component]) Problems {
	var problems Problems
	if d.size > MaxComponents {
		problems.Add(Problem{Message: fmt.Sprintf("the flow has more than %d components", MaxComponents)})
	}
	for c := range components {
		if problems.Full() {
			break
		}
		if err := d.check(c); err != nil {
			problem := Problem{ComponentID: c.Info().ID, Component: d.Describe(c), Message: err.Error()}
			if !slices.Contains(problems, problem) {
				problems.Add(problem)
			}
		}
	}
	return problems
}

func (d *Document) check(c Component) error {
	if c.Info().ID == "" {
		return errors.New("it has no id")
	}
	if err := d.checkOwner(c); err != nil {
		return err
	}
	switch c := c.(type) {
	case *Group:
		return d.checkGroup(c)
	case *Connection:
		return d.checkConnection(c)
	case *ParameterContext:
		return d.checkContext(c)
	case Configurable:
		if c.Config().Type == "" {
			return errors.New("it has no type")
		}
	}
	return nil
}

func (d *Document) checkOwner(c Component) error {
	m, want := c.Info(), KindGroup
	if m.ID == d.rootID || c.Kind() == KindParameterContext {
		if m.GroupID != "" {
			return errors.New("it cannot be inside a group")
		}
		return nil
	}
	if c.Kind() == KindService && m.GroupID == "" {
		return nil
	}
	if _, remote := c.(*RemotePort); remote {
		want = KindRemoteGroup
	}
	if owner := d.Get(m.GroupID); owner == nil || owner.Kind() != want {
		return fmt.Errorf("its %s %q is not in the flow", want, m.GroupID)
	}
	return nil
}

func (d *Document) checkGroup(g *Group) error {
	switch {
	case !d.Within(g.ID, d.rootID):
		return fmt.Errorf("it is not within %d groups of the root", MaxDepth)
	case g.ParameterContext != "" && d.Context(g.ParameterContext) == nil:
		return d.unknownContext(g.ParameterContext)
	case g.Engine == EngineStandard && d.Engine(g.GroupID) == EngineStateless:
		return errors.New("a group with the STANDARD engine cannot be inside a STATELESS one")
	}
	return nil
}

func (d *Document) checkConnection(c *Connection) error {
	if err := d.checkEnd(c, "source", c.SourceID, KindInputPort, KindOutputPort, KindRemoteOutputPort); err != nil {
		return err
	}
	if err := d.checkEnd(c, "destination", c.DestinationID, KindOutputPort, KindInputPort, KindRemoteInputPort); err != nil {
		return err
	}
	switch source := d.Get(c.SourceID); {
	case source.Kind() == KindProcessor && len(c.Relationships) == 0:
		return errors.New("it names no relationship of its source")
	case source.Kind() != KindProcessor && len(c.Relationships) > 0:
		return fmt.Errorf("it names relationships, but its source is %s, which has none", d.Describe(source))
	}
	return nil
}

// checkEnd allows a processor, a funnel or an ownPort of the connection's group, or a port of one
// of childPorts' kinds on a direct member of that group.
func (d *Document) checkEnd(c *Connection, role, id string, ownPort Kind, childPorts ...Kind) error {
	end := d.Get(id)
	if end == nil {
		return fmt.Errorf("its %s %q is not in the flow", role, id)
	}
	kind, groupID := end.Kind(), end.Info().GroupID
	if groupID == c.GroupID {
		if kind == KindProcessor || kind == KindFunnel || kind == ownPort {
			return nil
		}
		return fmt.Errorf("%s cannot be the %s of a connection in its own group", d.Describe(end), role)
	}
	if owner := d.Get(groupID); owner != nil && owner.Info().GroupID == c.GroupID && slices.Contains(childPorts, kind) {
		return nil
	}
	return fmt.Errorf("its %s, %s, is in another group; only an %s of a child group can be that",
		role, d.Describe(end), childPorts[0])
}

func (d *Document) checkContext(c *ParameterContext) error {
	switch {
	case c.Name == "":
		return errors.New("it has no name")
	case d.Context(c.Name) != c:
		return errors.New("another parameter context has the same name")
	}
	for i := 1; i < len(c.Parameters); i++ {
		if c.Parameters[i-1].Name == c.Parameters[i].Name {
			return fmt.Errorf("it has two parameters named %q", c.Parameters[i].Name)
		}
	}
	_, err := d.ContextParameters(c.Name)
	return err
}
