package status

import (
	"cmp"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) routeCounters(r *rest.Router) {
	forNodes(rest.Get(r, "/counters", "Lists the counters.", func(c *rest.Call) (out wire.CountersEntity, err error) {
		if err := cmp.Or(h.allow(c, control.Counters.Read("")), checkNodes(c)); err != nil {
			return out, err
		}
		return counters(h.Monitor.Counters.List()), nil
	}))
	rest.Put(r, "/counters", "Sets all counters to zero.", func(c *rest.Call, _ *rest.Empty) (wire.CountersEntity, error) {
		reset, err := h.reset(c, "", "Reset all counters")
		return counters(reset), err
	})
	rest.Put(r, "/counters/{id}", "Sets a counter to zero.", func(c *rest.Call, _ *rest.Empty) (out wire.CounterEntity, err error) {
		reset, err := h.reset(c, c.Var("id"), "Reset a counter")
		if err != nil {
			return out, err
		}
		return wire.CounterEntity{Counter: counter(reset[0])}, nil
	})
}

func (h handlers) reset(c *rest.Call, id, summary string) ([]monitor.Counter, error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return nil, err
	}
	var reset []monitor.Counter
	_, err = v.Operate(c.Context(), control.Operation{Name: "Reset Counter", Summary: summary, Access: control.Counters.Write(""), Begin: func(*control.Snapshot) error {
		if reset = h.Monitor.Counters.Reset(id); id != "" && len(reset) == 0 {
			return refusal.NotFound.Errorf("Unable to find Counter with id '%s'.", id)
		}
		return nil
	}})
	return reset, err
}

func counter(c monitor.Counter) wire.Counter {
	return wire.Counter{ID: c.ID, Context: c.Context, Name: c.Name, ValueCount: c.Value, Value: wire.Count(c.Value)}
}

func counters(list []monitor.Counter) (out wire.CountersEntity) {
	s := &out.Counters.AggregateSnapshot
	s.Generated, s.Counters = clock(), make([]wire.Counter, len(list))
	for i, c := range list {
		s.Counters[i] = counter(c)
	}
	return out
}
