package extension

import (
	"errors"
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// MaxStateEntries is how many entries of a component's state a reply lists.
const MaxStateEntries = 5000

func (h routes) state(call *rest.Call) (*wire.ComponentStateEntity, error) {
	v, c, err := resource.Write[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	return stateOf(v, c), nil
}

func stateOf(v resource.View, c flow.Configurable) *wire.ComponentStateEntity {
	entries := v.Node.Engine.State(c.Info().ID)
	local := &wire.StateMap{Scope: string(component.Local), TotalEntryCount: len(entries), State: []wire.StateEntry{}}
	for _, key := range slices.Sorted(maps.Keys(entries))[:min(len(entries), MaxStateEntries)] {
		local.State = append(local.State, wire.StateEntry{Key: key, Value: entries[key]})
	}
	state := &wire.ComponentState{ComponentID: c.Info().ID, LocalState: local}
	if d := Describe(v.Snapshot, c); d != nil && d.State != nil {
		state.StateDescription = d.State.Doc
	}
	return &wire.ComponentStateEntity{ComponentState: state}
}

func (h routes) clearState(call *rest.Call, in *wire.ComponentStateEntity) (*wire.ComponentStateEntity, error) {
	v, c, err := resource.Write[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	if kept := in.ComponentState; kept != nil && (hasEntries(kept.LocalState) || hasEntries(kept.ClusterState)) {
		return nil, refusal.Conflict.Errorf("the request lists entries to keep, and state can only be cleared as a whole")
	}
	return h.forget(call, v, c, "Clear the state of ")
}

func (h routes) removeStateKey(call *rest.Call, in *wire.StateKey) (*wire.ComponentStateEntity, error) {
	v, c, err := resource.Write[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	if in.Key == nil {
		return nil, refusal.Invalid.Errorf("the request needs a key")
	}
	return h.forget(call, v, c, "Clear a key of the state of ", *in.Key)
}

// forget removes some keys, or with none all. The summary lacks only the component.
func (h routes) forget(call *rest.Call, v resource.View, c flow.Configurable, summary string, keys ...string) (*wire.ComponentStateEntity, error) {
	id := c.Info().ID
	v, err := v.Operate(call.Context(), control.Operation{
		Name: "Clear State", Summary: summary + v.Document.Describe(c), Access: control.Component.Write(id),
		Begin: func(s *control.Snapshot) error {
			now, err := resource.Find[flow.Configurable](s, h.kind, id)
			if err == nil {
				err = AtRest(v.At(s), now, "cleared of its state")
			}
			if err == nil {
				err = h.node.Engine.ClearState(id, keys...)
			}
			if errors.Is(err, engine.ErrNotStopped) {
				return refusal.Conflict.Errorf("%s cannot be cleared of its state: %w", s.Document.Describe(now), err)
			}
			return err
		},
	})
	if err == nil {
		err = h.node.Data.Sync(call.Context())
	}
	if err != nil {
		return nil, err
	}
	return stateOf(v, c), nil
}

func hasEntries(m *wire.StateMap) bool { return m != nil && len(m.State) > 0 }
