package control

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"runnel.example/runnel/component"
)

// DistributeLoad shares FlowFiles out among numbered relationships.
var DistributeLoad = component.Transform(standard+"DistributeLoad", "Shares FlowFiles out among numbered relationships.", declareDistribute)

const (
	roundRobin, overflow = "round robin", "overflow"
	maxRelationships     = 10_000
)

type distributor struct {
	strategy string
	routes   []*component.Relationship
	weights  []int

	mu sync.Mutex
	// turn is the route that comes next, and given how many it has had in this turn.
	turn, given int
}

func declareDistribute(s *component.Spec) component.TransformFunc {
	s.Tags("distribute", "load balance", "route", "round robin", "weighted")
	s.Details("The relationships are named 1, 2 and so on. One has room while none of its connections is at its back pressure limit, " +
		"so an auto-terminated one always has. The turns start again at 1 when the processor starts." + testedWith)
	s.FreeOfEffects()
	count := component.Prop(s, "Number of Relationships", component.IntBetween(1, maxRelationships), "How many relationships there are.").Default("1")
	strategy := component.Prop(s, "Distribution Strategy", component.Choices(
		component.Choice{Value: roundRobin, Doc: "Each in turn. Nothing moves while any is full."},
		component.Choice{Value: "next available", Doc: "Each in turn, passing over those that are full."},
		component.Choice{Value: overflow, Doc: "The lowest that has room."},
	), "How a relationship is chosen.").Default(roundRobin)
	weights := component.DynamicProp(s, "Relationship number", component.PositiveInt, "How many FlowFiles that relationship gets in its turn, instead of 1.")
	routes := weights.Numbered(s.Relationship("1", "FlowFiles that the strategy gives to this number."), count.Get)
	attribute := s.Writes("distribute.load.relationship", "The relationship that it went to.")
	s.AnyDestination(func() bool { return strategy.Get() != roundRobin })

	d := &distributor{}
	s.Validate(func() error {
		d.strategy, d.routes = strategy.Get(), routes()
		return d.weigh(weights.All())
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		to := d.choose(f.Session())
		if to == nil {
			return component.Requeue, nil
		}
		f.Set(attribute, to.Name)
		f.Report(component.Event{Type: component.Route})
		return to, nil
	}
}

func (d *distributor) weigh(weights []component.Entry[*component.Property[int]]) error {
	d.weights = make([]int, len(d.routes))
	var errs []error
	for _, weight := range weights {
		if n, err := strconv.Atoi(weight.Name); err == nil && n >= 1 && n <= len(d.routes) {
			d.weights[n-1] = weight.Value.Get()
		} else {
			message := fmt.Sprintf("its name must be the number of a relationship, from 1 to %d", len(d.routes))
			errs = append(errs, &component.Problem{Kind: component.Invalid, Property: weight.Name, Message: message})
		}
	}
	return errors.Join(errs...)
}

// choose returns nil if no relationship has room.
func (d *distributor) choose(session component.Session) *component.Relationship {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.strategy == overflow {
		d.turn, d.given = 0, 0
	}
	for range d.routes {
		// For round robin, the engine has seen to it that all have room for the batch.
		if to := d.routes[d.turn]; d.strategy == roundRobin || session.HasRoom(to) {
			if d.given++; d.given >= d.weights[d.turn] {
				d.endTurn()
			}
			return to
		}
		d.endTurn()
	}
	return nil
}

func (d *distributor) endTurn() { d.turn, d.given = (d.turn+1)%len(d.routes), 0 }
