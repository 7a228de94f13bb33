package parameters

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/asset"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

func (h *handlers) routeAssets(r *rest.Router) {
	rest.Get(r, "/assets", "Lists a parameter context's assets.", h.listAssets)
	rest.Post(r, "/assets", "Uploads an asset under the name in the Filename header, replacing any of that name.", h.upload).
		Media(rest.Inert, "").Limit(asset.MaxSize)
	rest.Raw(r, http.MethodGet, "/assets/{assetId}", "Downloads an asset.", h.download).Media("", rest.Inert)
	rest.Delete(r, "/assets/{assetId}", "Deletes an asset that no parameter refers to.", h.removeAsset)
}

// assetsOf returns a context's assets by id, with those that its parameters name and that were never uploaded.
func assetsOf(c *flow.ParameterContext) map[string]flow.Asset {
	assets := map[string]flow.Asset{}
	for _, p := range c.Parameters {
		for _, name := range p.Assets {
			assets[c.AssetID(name)] = flow.Asset{Name: name}
		}
	}
	for _, a := range c.Assets {
		assets[c.AssetID(a.Name)] = a
	}
	return assets
}

func findAsset(c *flow.ParameterContext, id string) (flow.Asset, error) {
	a, ok := assetsOf(c)[id]
	if !ok {
		return a, refusal.NotFound.Errorf("the parameter context %q has no asset with the id %s", c.Name, id)
	}
	return a, nil
}

func assetEntity(v resource.View, c *flow.ParameterContext, a flow.Asset) wire.AssetEntity {
	return wire.AssetEntity{Asset: wire.Asset{
		AssetReference: wire.AssetReference{ID: c.AssetID(a.Name), Name: a.Name, MissingContent: !v.Node.Assets.Has(a)}, Digest: a.Digest,
	}}
}

func (h *handlers) listAssets(call *rest.Call) (*wire.AssetsEntity, error) {
	v, c, err := h.context(call)
	if err != nil {
		return nil, err
	}
	out := &wire.AssetsEntity{Assets: []wire.AssetEntity{}}
	for _, a := range slices.SortedFunc(maps.Values(assetsOf(c)), func(a, b flow.Asset) int { return strings.Compare(a.Name, b.Name) }) {
		out.Assets = append(out.Assets, assetEntity(v, c, a))
	}
	return out, nil
}

func (h *handlers) upload(call *rest.Call, _ *rest.Empty) (out wire.AssetEntity, err error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return out, err
	}
	name := call.Header.Get("Filename")
	if name == "" {
		return out, refusal.Invalid.Errorf("the Filename header must give the asset's name")
	}
	if err := checkRoom(c, name); err != nil {
		return out, err
	}
	upload, err := h.node.Assets.Add(name, call.Body)
	if err != nil {
		return out, err
	}
	_, err = v.Edit(call.Context(), control.Edit{
		Summary: fmt.Sprintf("Upload asset %q to parameter context %q", name, c.Name), OnlyClaimed: true,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			c, err := find(s, c.ID)
			if err != nil {
				return nil, err
			}
			return s.Document.With(c.WithAsset(upload)), checkRoom(c, name)
		},
		Verify: func(before *control.Snapshot, after *plan.Plan) error { return refuseBreakage(v.At(before), after) },
	})
	return assetEntity(v, c, upload), err
}

func checkRoom(c *flow.ParameterContext, name string) error {
	if len(c.Assets) >= asset.MaxPerContext && c.Asset(name).Digest == "" {
		return refusal.Conflict.Errorf("a parameter context can have at most %d assets", asset.MaxPerContext)
	}
	return nil
}

func (h *handlers) download(call *rest.Call) error {
	_, c, err := h.context(call)
	if err != nil {
		return err
	}
	a, err := findAsset(c, call.Var("assetId"))
	if err != nil {
		return err
	}
	f, err := h.node.Assets.Content(a)
	if err != nil {
		return err
	}
	defer f.Close()
	call.Download(a.Name, f)
	return nil
}

func (h *handlers) removeAsset(call *rest.Call) (out wire.AssetEntity, err error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return out, err
	}
	a, err := findAsset(c, call.Var("assetId"))
	if err != nil {
		return out, err
	}
	_, err = v.Edit(call.Context(), control.Edit{
		Summary: fmt.Sprintf("Remove asset %q from parameter context %q", a.Name, c.Name), OnlyClaimed: true,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			c, err := find(s, c.ID)
			if err != nil {
				return nil, err
			}
			if users := c.AssetUsers(a.Name); len(users) > 0 {
				return nil, refusal.Conflict.Errorf("the asset %q cannot be deleted while the parameters %q refer to it", a.Name, users)
			}
			return s.Document.With(c.WithAsset(flow.Asset{Name: a.Name})), nil
		},
	})
	out = assetEntity(v, c, a)
	out.Asset.MissingContent = true // it can no longer be downloaded, though its file is kept for undo
	return out, err
}
