package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// EnforceOrder puts numbered FlowFiles back in order.
var EnforceOrder = component.Sink(standard+"EnforceOrder", "Lets the FlowFiles of each group go on in the order of their numbers.", declareOrder)

const (
	startedAtAttribute = "EnforceOrder.startedAt"
	expectedAttribute  = "EnforceOrder.expectedOrder"
	resultAttribute    = "EnforceOrder.result"
	detailAttribute    = "EnforceOrder.detail"
)

const orderDetails = `Lead the relationship wait back to this processor. A FlowFile that is early goes round once, and is then set aside in its queue, at no cost, until its turn comes. As in a merger's bin, it cannot be dropped until the processor stops.

FlowFiles that wait count toward the back pressure of that connection. Once it is full no new input is taken, not even the one that they wait for, so give it room for as many as can be early.

When a FlowFile has waited for Wait Timeout, the gaps before it are given up. The first after each gap goes to overtook and the others to success, all in order. A backlog of input is first worked through, for up to a minute, since the missing one may be in it.

A group's next number is committed with the FlowFile that moved it, so a crash loses and reorders nothing. To keep the order afterwards, lead success and overtook into one connection, and give what follows one task.

A run until idle does not wait for the timeout. FlowFiles behind a gap stay queued, and the next run goes on with them. See ` + "`examples/retry-in-order`." + testedWith

// orderer is a running EnforceOrder. Each group's numbers are in the state alone, so they roll back with a batch.
type orderer struct {
	spec                         *component.Spec
	groupID                      *component.Expression[string]
	attribute                    *component.Property[string]
	initial, maximum             *component.Expression[int]
	waitTimeout, inactiveTimeout *component.Property[time.Duration]

	success, wait, overtook, skipped *component.Relationship
	waitingRoom
}

// numbered is a FlowFile of the batch, and its place.
type numbered struct {
	component.Parcel
	group string
	order int64
}

func declareOrder(s *component.Spec) component.SinkFunc {
	s.Tags("sort", "order", "sequence")
	s.Details(orderDetails)
	s.FreeOfEffects()
	s.Stateful("For each group: `<group>.target` is the number that it waits for, `<group>.max` its last number, and `<group>.updatedAt` when it last moved.", component.Local)
	o := &orderer{spec: s, waitingRoom: waitingRoom{groups: map[string]*orderGroup{}}}
	o.groupID = component.Expr(s, "Group Identifier", component.NonEmpty, "Says which group a FlowFile is in. Each has its own order.").Default("${filename}").Formerly("group-id")
	o.attribute = component.Prop(s, "Order Attribute", component.NonEmpty, "The attribute with a FlowFile's number, such as fragment.index.").Formerly("order-attribute")
	o.initial = component.Expr(s, "Initial Order", component.Int, "A group's first number. The first of its FlowFiles to come decides.").Default("0").Formerly("initial-order")
	o.maximum = component.Expr(s, "Maximum Order", component.Int, "A group's last number. The first of its FlowFiles to come decides, and those above it fail.").Optional().Formerly("maximum-order")
	batch := component.Prop(s, "Batch Count", component.PositiveInt, "How many FlowFiles one run takes if the processor has a schedule.").Default("1000").Formerly("batch-count")
	o.waitTimeout = component.Prop(s, "Wait Timeout", component.Duration, "How long a FlowFile waits for those before it.").Default("10 min").Formerly("wait-timeout")
	o.inactiveTimeout = component.Prop(s, "Inactive Timeout", component.Duration,
		"How long a group is remembered after it last moved. Then it starts again at its first number. It must be longer than Wait Timeout.").Default("30 min").Formerly("inactive-timeout")
	s.Writes(startedAtAttribute, "When it first came, in milliseconds since 1970.")
	s.Writes(resultAttribute, "The relationship that it went to.")
	s.Writes(detailAttribute, "On skipped and failure: why.")
	s.Writes(expectedAttribute, "On wait, overtook and skipped: the number that was due.")
	o.success = s.Relationship("success", "FlowFiles whose turn it was.")
	o.wait = s.Relationship("wait", "FlowFiles that came before their turn.")
	o.overtook = s.Relationship("overtook", "FlowFiles that went on although the one before them has not come.")
	o.skipped = s.Relationship("skipped", "FlowFiles that came after their turn.")
	s.Failure("failure", "FlowFiles without a group or a number, or with one above the maximum.")

	s.AfterBatch(o.attend)
	s.Validate(func() error {
		s.PerRun(batch.Get())
		return o.validate()
	})
	return o.deliver
}

func (o *orderer) validate() error {
	var errs []error
	if n, literal := o.initial.Literal(); literal && n < 0 {
		errs = append(errs, o.initial.Invalidf("must not be negative"))
	}
	if n, literal := o.maximum.Literal(); literal && o.maximum.IsSet() && n < 1 {
		errs = append(errs, o.maximum.Invalidf("must be at least 1"))
	}
	if o.inactiveTimeout.Get() <= o.waitTimeout.Get() {
		errs = append(errs, o.inactiveTimeout.Invalidf("must be longer than Wait Timeout"))
	}
	return errors.Join(errs...)
}

func (o *orderer) deliver(_ context.Context, batch []component.Parcel) error {
	state, now := batch[0].Session().State(component.Local), time.Now()
	all, sequences := make([]numbered, len(batch)), map[string]*sequence{}
	for i := range batch {
		n := &all[i]
		n.Parcel = batch[i]
		if err := o.read(n, sequences, state, now); err != nil {
			n.group, n.Err = "", &component.Failure{Err: err, Attributes: map[string]string{resultAttribute: "failure", detailAttribute: err.Error()}}
		}
	}
	slices.SortStableFunc(all, func(a, b numbered) int {
		if a.group != b.group || a.group == "" {
			return strings.Compare(a.group, b.group)
		}
		return cmp.Compare(a.order, b.order)
	})
	for i := range all {
		n := &all[i]
		if n.Err == nil {
			n.Route = o.route(n, sequences[n.group], now)
		}
		batch[i] = n.Parcel
	}
	for _, q := range sequences {
		q.save(state, now)
		o.stir(q.group)
	}
	return nil
}

// read finds a FlowFile's place, and the sequence of its group.
func (o *orderer) read(n *numbered, sequences map[string]*sequence, state component.State, now time.Time) (err error) {
	if n.group, err = o.groupID.Eval(n.FlowFile); err != nil {
		return err
	}
	if strings.TrimSpace(n.group) == "" {
		return errors.New("the Group Identifier is blank")
	}
	if n.order, err = wholeAttribute(n.FlowFile, o.attribute.Get()); err != nil {
		return err
	}
	q := sequences[n.group]
	if q == nil {
		if q, err = o.sequenceOf(n, state, now); err != nil {
			return err
		}
		sequences[n.group] = q
	}
	if err := o.findLast(q, n); err != nil {
		return err
	}
	if n.order > q.last {
		return fmt.Errorf("its number, %d, is above the Maximum Order of its group, %d", n.order, q.last)
	}
	return nil
}

func (o *orderer) sequenceOf(n *numbered, state component.State, now time.Time) (*sequence, error) {
	q := &sequence{group: o.group(n.group), last: math.MaxInt64}
	// A group may be overdue to be forgotten, as after a stop. That is done here if it is
	// plainly starting again, and not if it goes on from where it was.
	if q.load(state) && (n.order >= q.target || q.group.waiting() > 0 || now.Before(q.movedAt.Add(o.inactiveTimeout.Get()))) {
		return q, nil
	}
	first, err := o.initial.Eval(n.FlowFile)
	if err != nil {
		o.stir(q.group) // to be forgotten
		return nil, err
	}
	return &sequence{group: q.group, target: int64(first), last: math.MaxInt64, changed: true}, nil
}

func (o *orderer) findLast(q *sequence, n *numbered) error {
	if !o.maximum.IsSet() {
		q.last = math.MaxInt64
	}
	if !o.maximum.IsSet() || q.hasLast {
		return nil
	}
	last, err := o.maximum.Eval(n.FlowFile)
	if err == nil {
		q.last, q.hasLast, q.changed = int64(last), true, true
	}
	return err
}

func (o *orderer) route(n *numbered, q *sequence, now time.Time) *component.Relationship {
	// A time with another result is from an earlier passage, perhaps of another processor.
	result := n.Get(resultAttribute)
	started, err := strconv.ParseInt(cmp.Or(n.Get(startedAtAttribute), "0"), 10, 64)
	isNew := err != nil || started <= 0 || result != "" && result != o.wait.Name
	if isNew {
		started = now.UnixMilli()
		n.Set(startedAtAttribute, decimal(started))
	}
	deadline, expected := time.UnixMilli(started).Add(o.waitTimeout.Get()), q.target
	var to *component.Relationship
	switch {
	case n.order == q.target:
		to = o.success
		q.pass(n.order)
	case n.order < q.target:
		to = o.skipped
	case n.Called && n.order <= q.group.givenUpTo:
		to = o.overtook
		q.pass(n.order)
	case !isNew && (result == o.wait.Name || n.Called || deadline.Before(now)):
		return o.hold(q.group, n, deadline)
	default: // holding would drop the edits
		to, o.circling = o.wait, true
	}
	o.mark(n, to, expected)
	return to
}

func (o *orderer) mark(n *numbered, to *component.Relationship, expected int64) {
	n.Set(resultAttribute, to.Name)
	if to == o.success {
		n.Remove(expectedAttribute)
	} else {
		n.Set(expectedAttribute, decimal(expected))
	}
	if to != o.skipped {
		n.Remove(detailAttribute)
		return
	}
	detail := fmt.Sprintf("Its number is %d, and its group has gone on to %d.", n.order, expected)
	n.Set(detailAttribute, detail)
	o.spec.Log().Warn("A FlowFile is skipped. "+detail, "group", n.group, "uuid", n.UUID())
}
