package history

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
)

const (
	maxActions = 10_000
	// A component's history is the last few values of each field, out of its latest actions.
	previousValues, previousActions = 5, 1000
)

var sortKeys = map[string]func(*control.Action) string{
	"timestamp":    nil,
	"sourceId":     sourceID,
	"sourceName":   sourceName,
	"sourceType":   func(a *control.Action) string { return sourceTypes[a.Source.Kind] },
	"operation":    func(a *control.Action) string { return a.Operation },
	"userIdentity": func(a *control.Action) string { return a.User },
}

// periodOf reads startDate and endDate. One that is left out is zero.
func periodOf(call *rest.Call) (from, to time.Time, err error) {
	from, badFrom := resource.OptionalTime("startDate", call.Query("startDate"))
	to, badTo := resource.OptionalTime("endDate", call.Query("endDate"))
	switch err := cmp.Or(badFrom, badTo); {
	case err != nil || to.IsZero():
		return from, to, err
	case to.Before(from):
		return from, to, refusal.Invalid.Errorf("startDate must not be after endDate")
	}
	return from, to.Add(time.Second - 1), nil // times are shown to the second, so all of that second counts
}

func queryOf(call *rest.Call) (q control.ActionQuery, err error) {
	offset, badOffset := call.Int("offset", -1)
	count, badCount := call.Int("count", 0)
	from, to, badPeriod := periodOf(call)
	order := strings.ToLower(cmp.Or(call.Query("sortOrder"), "desc"))
	key, sortable := sortKeys[cmp.Or(call.Query("sortColumn"), "timestamp")]
	switch err := cmp.Or(badOffset, badCount, badPeriod); {
	case err != nil:
		return q, err
	case offset < 0:
		return q, refusal.Invalid.Errorf("the query needs an offset of 0 or more")
	case count < 1:
		return q, refusal.Invalid.Errorf("the query needs a count of 1 or more")
	case order != "asc" && order != "desc":
		return q, refusal.Invalid.Errorf("sortOrder must be asc or desc")
	case !sortable:
		return q, refusal.Invalid.Errorf("sortColumn must be one of %s", strings.Join(slices.Sorted(maps.Keys(sortKeys)), ", "))
	}
	return control.ActionQuery{
		User: call.Query("userIdentity"), SourceID: call.Query("sourceId"), From: from, To: to,
		SortKey: key, Ascending: order == "asc", Offset: int(offset), Count: int(min(count, maxActions)),
	}, nil
}

func (h handlers) actions(call *rest.Call) (*wire.HistoryEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	q, err := queryOf(call)
	if err != nil {
		return nil, err
	}
	page, total, err := h.node.Control.Actions(q)
	if err != nil {
		return nil, err
	}
	out := wire.History{Total: total, LastRefreshed: wire.Clock(time.Now()), Actions: make([]wire.ActionEntity, len(page))}
	for i, a := range page {
		out.Actions[i] = actionEntity(v, a)
	}
	return &wire.HistoryEntity{History: out}, nil
}

func (h handlers) action(call *rest.Call) (out wire.ActionEntity, err error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return out, err
	}
	id, err := numberIn(call, "id")
	if err != nil {
		return out, err
	}
	a, err := h.node.Control.Action(id)
	if err != nil {
		return out, err
	}
	return actionEntity(v, a), nil
}

func numberIn(call *rest.Call, variable string) (uint64, error) {
	number, err := strconv.ParseUint(call.Var(variable), 10, 64)
	if err != nil {
		return 0, refusal.NotFound.Errorf("the history goes by numbers, and %q is none", call.Var(variable))
	}
	return number, nil
}

func (h handlers) component(call *rest.Call) (*wire.ComponentHistoryEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	id := call.Var("id")
	if err := v.Allow(control.Component.Read(id)); err != nil {
		return nil, err
	}
	actions, _, err := h.node.Control.Actions(control.ActionQuery{SourceID: id, Count: previousActions})
	if err != nil {
		return nil, err
	}
	fields := map[string]wire.PropertyHistory{}
	for _, a := range actions {
		if a.Field == nil {
			continue
		}
		if d := details(v, a); len(fields[d.Name].PreviousValues) < previousValues {
			value := wire.PreviousValue{PreviousValue: d.Value, Timestamp: wire.DateTime(a.Time), UserIdentity: a.User}
			fields[d.Name] = wire.PropertyHistory{PreviousValues: append(fields[d.Name].PreviousValues, value)}
		}
	}
	return &wire.ComponentHistoryEntity{ComponentHistory: wire.ComponentHistory{ComponentID: id, PropertyHistory: fields}}, nil
}

// purge replies with an empty object, as NiFi does.
func (h handlers) purge(call *rest.Call) (out rest.Empty, err error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return out, err
	}
	end, err := resource.OptionalTime("endDate", call.Query("endDate"))
	if err != nil {
		return out, err
	}
	if end.IsZero() {
		return out, refusal.Invalid.Errorf("the query needs an endDate")
	}
	return out, h.node.Control.Purge(v.User, end)
}
