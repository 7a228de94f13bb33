package transfer

import (
	"context"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

// replacing checks a request to replace a group's contents, and returns the edit that does it.
func (h handlers) replacing(c *rest.Call, in *wire.ProcessGroupImportEntity) (v resource.View, g *flow.Group, e control.Edit, err error) {
	if v, g, err = resource.Write[*flow.Group](h.node, c, flow.KindGroup); err != nil {
		return v, g, e, err
	}
	if e.Claims, err = resource.Claim(g.ID, in.ProcessGroupRevision); err != nil {
		return v, g, e, err
	}
	if in.VersionedFlowSnapshot == nil {
		return v, g, e, refusal.Invalid.Errorf("the request needs a versionedFlowSnapshot")
	}
	file, err := h.read("", in.VersionedFlowSnapshot)
	if err != nil {
		return v, g, e, err
	}
	e.Summary = "Replace the contents of " + v.Document.Describe(g)
	e.Change = func(s *control.Snapshot) (*flow.Document, error) {
		if err := allowSync(v.At(s), g.ID); err != nil {
			return nil, err
		}
		result, err := graft.Sync(s.Document, g.ID, file, graft.Options{Catalog: s.Catalog})
		return result.Document, err
	}
	return v, g, e, allowSync(v, g.ID)
}

// allowSync asks for every right to all that is in a group. The door would ask only for what
// differs, and its answer would then tell whether a file has guessed a setting or a secret.
func allowSync(v resource.View, groupID string) error {
	ids := within(v.Document, groupID)
	if err := allowAll(v, control.Component.Read, ids...); err != nil {
		return err
	}
	return allowAll(v, control.Component.Write, ids...)
}

func (h handlers) replaceNow(c *rest.Call, in *wire.ProcessGroupImportEntity) (*wire.ProcessGroupImportEntity, error) {
	v, g, edit, err := h.replacing(c, in)
	if err == nil {
		v, err = v.Edit(c.Context(), edit)
	}
	if err != nil {
		return nil, err
	}
	return &wire.ProcessGroupImportEntity{ProcessGroupRevision: v.WireRevision(g.ID)}, nil
}

func (h handlers) startReplacement(c *rest.Call, in *wire.ProcessGroupImportEntity) (*wire.ProcessGroupReplaceRequestEntity, error) {
	v, g, edit, err := h.replacing(c, in)
	if err != nil {
		return nil, err
	}
	// A stale revision is the request's fault, and not a failure of the work.
	if _, err := v.Edit(c.Context(), control.Edit{Claims: edit.Claims, Change: control.Unchanged, DryRun: true}); err != nil {
		return nil, err
	}
	request, err := h.replacements.Start(v.User, "", g.ID, func(ctx context.Context, _ func(string)) error {
		_, err := v.Edit(ctx, edit)
		return err
	})
	if err != nil {
		return nil, err
	}
	return replacementEntity(v.At(h.node.Control.Snapshot()), request), nil
}

func (h handlers) replacement(find func(user, subject, id string) (resource.Request[string], error)) func(*rest.Call) (*wire.ProcessGroupReplaceRequestEntity, error) {
	return func(c *rest.Call) (*wire.ProcessGroupReplaceRequestEntity, error) {
		v, err := resource.Look(h.node, c)
		if err != nil {
			return nil, err
		}
		request, err := find(v.User, "", c.Var("id"))
		if err != nil {
			return nil, err
		}
		v = v.At(h.node.Control.Snapshot()) // the work may have ended since the first look
		entity := replacementEntity(v, request)
		if g := v.Document.Group(request.Value); g != nil && request.Done {
			data, _, err := write(v, g, flowio.JSON, graft.ExtractOptions{InstanceIDs: true})
			if err != nil && refusal.Of(err) != refusal.Forbidden {
				return nil, err
			}
			entity.VersionedFlowSnapshot = data
		}
		return entity, nil
	}
}

func replacementEntity(v resource.View, r resource.Request[string]) *wire.ProcessGroupReplaceRequestEntity {
	request := wire.ProcessGroupReplaceRequest{
		RequestID: r.ID, ProcessGroupID: r.Value, URI: v.URI("/process-groups/replace-requests/%s", r.ID),
		LastUpdated: wire.Timestamp(r.Updated), Complete: r.Done, FailureReason: r.Reason(), State: "Updating Flow",
	}
	switch {
	case r.Failure != nil:
		request.State = "Failed: " + r.Reason()
	case r.Done:
		request.State, request.PercentCompleted = "Complete", 100
	}
	return &wire.ProcessGroupReplaceRequestEntity{ProcessGroupRevision: v.WireRevision(r.Value), Request: request}
}
