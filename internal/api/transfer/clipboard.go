package transfer

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

// clipping is what is on the clipboard, in the shape of a flow definition.
type clipping struct {
	FlowContents               wire.CopiedComponents          `json:"flowContents"`
	ExternalControllerServices map[string]wire.FlowDefinition `json:"externalControllerServices"`
	ParameterContexts          map[string]wire.FlowDefinition `json:"parameterContexts"`
}

func (h handlers) copy(c *rest.Call, in *wire.CopyRequestEntity) (*wire.CopyResponseEntity, error) {
	v, g, err := resource.Locate[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	var ids []string
	for kind, selected := range map[flow.Kind][]string{
		flow.KindGroup: in.ProcessGroups, flow.KindRemoteGroup: in.RemoteProcessGroups, flow.KindProcessor: in.Processors,
		flow.KindInputPort: in.InputPorts, flow.KindOutputPort: in.OutputPorts, flow.KindConnection: in.Connections,
		flow.KindLabel: in.Labels, flow.KindFunnel: in.Funnels,
	} {
		for _, id := range selected {
			if _, err := resource.Find[flow.Component](v.Snapshot, kind, id); err != nil {
				return nil, err
			}
		}
		ids = append(ids, selected...)
	}
	selection, err := cutSelection(v, g.ID, ids)
	if err != nil {
		return nil, err
	}
	data, _, err := flowio.Write(withServiceAPIs(v, selection), flowio.JSON, v.Catalog)
	if err != nil {
		return nil, err
	}
	var copied clipping
	if err := json.Unmarshal(data, &copied); err != nil {
		return nil, err
	}
	return &wire.CopyResponseEntity{
		ID: uuid.NewString(), CopiedComponents: copied.FlowContents, ParameterContexts: copied.ParameterContexts,
		ExternalControllerServiceReferences: copied.ExternalControllerServices, ParameterProviders: map[string]wire.FlowDefinition{},
	}, nil
}

func cutSelection(v resource.View, groupID string, ids []string) (*flow.Document, error) {
	cutting := graft.ExtractSelection(v.Document, groupID, ids, graft.ExtractOptions{Catalog: v.Catalog, InstanceIDs: true})
	return cutting.Document, allowAll(v, control.Component.Read, cutting.Sources...)
}

func (h handlers) paste(c *rest.Call, in *wire.PasteRequestEntity) (*wire.PasteResponseEntity, error) {
	v, g, err := resource.Write[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	claims, err := resource.Claim(g.ID, in.Revision)
	if err != nil {
		return nil, err
	}
	copied := in.CopyResponse
	if copied == nil {
		return nil, refusal.Invalid.Errorf("the request needs a copyResponse")
	}
	data, err := json.Marshal(clipping{copied.CopiedComponents, copied.ExternalControllerServiceReferences, copied.ParameterContexts})
	if err != nil {
		return nil, err
	}
	file, err := h.read("", data)
	if err != nil {
		return nil, err
	}
	v, added, err := pasteInto(c, v, g, claims, func(resource.View) (*flow.Document, error) { return file, nil })
	if err != nil {
		return nil, err
	}
	return &wire.PasteResponseEntity{Flow: added, Revision: v.WireRevision(g.ID)}, nil
}

func (h handlers) copySnippet(c *rest.Call, in *wire.CopySnippetRequestEntity) (*wire.FlowEntity, error) {
	if in.SnippetID == "" || in.OriginX == nil || in.OriginY == nil {
		return nil, refusal.Invalid.Errorf("the request needs a snippetId, an originX and an originY")
	}
	v, g, err := resource.Write[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	s, err := h.snippets.find(v.User, in.SnippetID)
	if err != nil {
		return nil, err
	}
	_, added, err := pasteInto(c, v, g, nil, func(now resource.View) (*flow.Document, error) {
		if _, err := s.members(now.Snapshot); err != nil {
			return nil, err
		}
		selection, err := cutSelection(now, s.ParentGroupID, s.ids())
		if err != nil {
			return nil, err
		}
		return graft.Shift(withGroupsAsCopies(selection), flow.Point{X: *in.OriginX, Y: *in.OriginY}), nil
	})
	if err != nil {
		return nil, err
	}
	h.snippets.drop(s)
	return &wire.FlowEntity{Flow: added}, nil
}

func withGroupsAsCopies(selection *flow.Document) *flow.Document {
	for _, g := range slices.Collect(flow.In[*flow.Group](selection, selection.Root().ID)) {
		g = flow.Copy(g)
		g.Name = "Copy of " + g.Name
		selection = selection.With(g)
	}
	return selection
}

// pasteInto adds the members of a document's root to a group. A copy of a component of this flow
// gets its secrets, if the caller may read it.
func pasteInto(c *rest.Call, v resource.View, g *flow.Group, claims resource.Claims, source func(resource.View) (*flow.Document, error)) (resource.View, *wire.Flow, error) {
	var result graft.Result
	after, err := v.Edit(c.Context(), control.Edit{
		Summary: fmt.Sprintf("Paste into %s", v.Document.Describe(g)), Claims: claims,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			now := v.At(s)
			file, err := source(now)
			if err != nil {
				return nil, err
			}
			result, err = graft.Paste(s.Document, g.ID, file, graft.Options{Catalog: s.Catalog, Original: func(id string) flow.Component {
				if original := s.Document.Get(id); original != nil && now.Allows(control.Component.Read(id)) {
					return original
				}
				return nil
			}})
			return result.Document, err
		},
	})
	if err != nil {
		return v, nil, err
	}
	added := make([]flow.Component, len(result.Added))
	for i, id := range result.Added {
		added[i] = after.Document.Get(id)
	}
	return after, components.FlowOf(after, added), nil
}
