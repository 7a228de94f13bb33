package arrange

import (
	"fmt"

	"github.com/google/uuid"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) insert(call *rest.Call, in *wire.Insertion) (*wire.Rearranged, error) {
	v, seen, err := resource.Write[*flow.Connection](h.node, call, flow.KindConnection)
	switch {
	case err != nil:
		return nil, err
	case (in.ProcessorID == "") == (in.Type == ""):
		return nil, refusal.Invalid.Errorf("the request needs either a processorId or a type")
	case len(in.Relationships) == 0:
		return nil, refusal.Invalid.Errorf("the request needs the relationships that lead on")
	}
	id, name := in.ProcessorID, describe(v, []string{in.ProcessorID})
	if id == "" {
		id, name = uuid.NewString(), component.ShortName(in.Type)
	}
	out, err := rewire(call, v, fmt.Sprintf("Insert %s into %s", name, v.NameOf(seen)), func(v resource.View) (*flow.Document, error) {
		c, err := resource.Find[*flow.Connection](v.Snapshot, flow.KindConnection, seen.ID)
		if err != nil {
			return nil, err
		}
		p, err := inserted(v, c.GroupID, id, in)
		if err != nil {
			return nil, err
		}
		doc := v.Document
		if len(in.Placements) > 0 {
			if doc, err = redrawn(v, c.GroupID, in.Placements); err != nil {
				return nil, err
			}
		}
		return splice(v, doc, c, p, in.Relationships)
	})
	if err != nil {
		return nil, err
	}
	out.ID = id
	return out, nil
}

// inserted returns the processor that a request means, in its new place.
func inserted(v resource.View, groupID, id string, in *wire.Insertion) (p *flow.Processor, err error) {
	if in.Type == "" {
		p, err = unconnected(v, groupID, id)
	} else if p, err = components.NewProcessor(v, nil, &wire.ProcessorEntity{Component: &wire.Processor{Type: in.Type}}); err == nil {
		p.ID, p.GroupID = id, groupID
	}
	if err != nil {
		return nil, err
	}
	if d := extension.Describe(v.Snapshot, p); d != nil && d.Input == component.InputForbidden {
		return nil, refusal.Conflict.Errorf("%s takes no input, so it cannot be put into a connection", component.ShortName(p.Type))
	}
	return components.ConfigureProcessor(v.Snapshot, p, &wire.Processor{Component: wire.Component{Position: in.Position}})
}

func unconnected(v resource.View, groupID, id string) (*flow.Processor, error) {
	if _, err := members(v, groupID, []string{id}); err != nil {
		return nil, err
	}
	p, err := resource.Find[*flow.Processor](v.Snapshot, flow.KindProcessor, id)
	if err == nil && len(graft.ConnectionsOf(v.Document, id)) > 0 {
		return nil, refusal.Conflict.Errorf("%s has connections already; only an unconnected processor can be inserted", v.NameOf(p))
	}
	return p, err
}

// splice leads c to p, and a new connection from p to where c went.
func splice(v resource.View, doc *flow.Document, c *flow.Connection, p *flow.Processor, relationships []string) (*flow.Document, error) {
	onward, c := graft.Continuation(c), flow.Copy(c)
	onward.SourceID, onward.DestinationID = p.ID, c.DestinationID
	c.DestinationID, c.Bends, c.LabelIndex = p.ID, nil, 0
	// Only a plan knows which relationships the processor has.
	planned := v.At(&control.Snapshot{Plan: v.Next(doc.With(p, c))})
	return components.ConfigureConnection(planned, onward, &wire.ConnectionEntity{Component: &wire.Connection{SelectedRelationships: relationships}})
}
