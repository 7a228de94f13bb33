package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

const (
	// Root names the root group.
	Root = "root"
	// shortestPrefix keeps a short, mistyped name from passing for the start of an id.
	shortestPrefix = 4
	maxCandidates  = 20
)

// Outline is a server's components at one moment.
type Outline struct {
	wire.Outline
	byID map[string]*wire.OutlineItem
}

// Outline lists the server's components.
func (c *Client) Outline(ctx context.Context) (*Outline, error) {
	reply, err := get[wire.Outline](ctx, c, runnel+"/outline")
	o := &Outline{reply, make(map[string]*wire.OutlineItem, len(reply.Components))}
	for i := range o.Components {
		o.byID[o.Components[i].ID] = &o.Components[i]
	}
	return o, err
}

// Get returns the component with an id, or nil.
func (o *Outline) Get(id string) *wire.OutlineItem { return o.byID[id] }

// Within reports whether a component is a group, or lies in it at any depth.
func (o *Outline) Within(item *wire.OutlineItem, groupID string) bool {
	// The count ends a circle of groups, which no sound server has.
	for left := len(o.Components); item != nil && left > 0; item, left = o.Get(item.GroupID), left-1 {
		if item.ID == groupID {
			return true
		}
	}
	return groupID == o.RootID
}

// Find returns the component of some kinds that a text names. It tries ids, then whole
// paths, then names and the ends of paths, and last the starts of ids.
func (o *Outline) Find(text string, kinds ...flow.Kind) (*wire.OutlineItem, error) {
	var fitting []*wire.OutlineItem
	var names []string
	for i := range o.Components {
		if c := &o.Components[i]; slices.Contains(kinds, flow.Kind(c.Kind)) {
			fitting, names = append(fitting, c), append(names, c.Path, c.Name)
		}
	}
	for _, means := range []func(*wire.OutlineItem) bool{
		func(c *wire.OutlineItem) bool { return c.ID == text || text == Root && c.ID == o.RootID },
		func(c *wire.OutlineItem) bool { return c.Path == text },
		func(c *wire.OutlineItem) bool {
			return text != "" && (c.Name == text || strings.HasSuffix(c.Path, "/"+text))
		},
		func(c *wire.OutlineItem) bool { return len(text) >= shortestPrefix && strings.HasPrefix(c.ID, text) },
	} {
		switch found := slices.DeleteFunc(slices.Clone(fitting), func(c *wire.OutlineItem) bool { return !means(c) }); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return nil, ambiguous(text, found)
		}
	}
	for _, c := range o.Components {
		if text != "" && (c.ID == text || c.Path == text || c.Name == text) {
			return nil, fmt.Errorf("%q names the %s %q, but this takes a %s", text, c.Kind, c.Path, oneOf(kinds))
		}
	}
	return nil, fmt.Errorf("the flow has no %s %q%s", oneOf(kinds), text, flow.Hint(text, names))
}

// FindOutput returns the connection that a text names, or the only one out of the processor or port that it names.
func (o *Outline) FindOutput(text string) (*wire.OutlineItem, error) {
	source, err := o.Find(text, flow.KindConnection, flow.KindProcessor, flow.KindInputPort, flow.KindOutputPort)
	if err != nil || source.Kind == string(flow.KindConnection) {
		return source, err
	}
	var outputs []*wire.OutlineItem
	for i, c := range o.Components {
		if c.SourceID == source.ID {
			outputs = append(outputs, &o.Components[i])
		}
	}
	switch len(outputs) {
	case 0:
		return nil, fmt.Errorf("the %s %q has no outgoing connection", source.Kind, source.Path)
	case 1:
		return outputs[0], nil
	}
	return nil, ambiguous(text, outputs)
}

// AmbiguousError says that a text fits several components, and lists them.
type AmbiguousError struct{ error }

func ambiguous(text string, found []*wire.OutlineItem) error {
	var list strings.Builder
	for _, c := range found[:min(len(found), maxCandidates)] {
		fmt.Fprintf(&list, "\n  %s  %s %q", c.ID, c.Kind, c.Path)
	}
	if more := len(found) - maxCandidates; more > 0 {
		fmt.Fprintf(&list, "\n  and %d more", more)
	}
	return AmbiguousError{fmt.Errorf("%q could mean %d components; give the path or the id of one:%s", text, len(found), &list)}
}

func oneOf(kinds []flow.Kind) string {
	text := string(kinds[0])
	for i, kind := range kinds[1:] {
		if i == len(kinds)-2 {
			return text + " or " + string(kind)
		}
		text += ", " + string(kind)
	}
	return text
}
