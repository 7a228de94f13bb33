package engine

import (
	"cmp"
	"slices"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// sinkWindow is how long a sink's batch should take. It is longer than other
// batches, since a sink pays for a round trip or a sync each time.
const sinkWindow = time.Second

// consumer is a task that takes input from queues.
type consumer struct {
	*task
	// size is how much input to take. It follows what fits a batch, so that a slow
	// processor leaves the rest of its queue to its other tasks.
	size    int64
	turn    int // the input to take from first
	from    []*link
	lastRun time.Time
	// binsDue is when the merger asked to be called.
	binsDue time.Time
	// swept is when its lines were last cleared of what has expired.
	swept time.Time
	// culprit is 1 + the input that is being worked on.
	culprit int
}

func (c *consumer) run() {
	defer c.close()
	if c.once {
		c.runOnce()
		return
	}
	for more := !c.stopping(); more; {
		if c.stalled.Load() {
			more = c.rest(time.Time{}, false)
			continue
		}
		ready, penaltyEnds := c.waiting()
		now := time.Now()
		if c.paced() && c.instance.Opens().After(now) {
			more = c.rest(c.instance.Opens(), c.awaited(ready > 0 || !penaltyEnds.IsZero()))
			continue
		}
		wake := earliest(earliest(penaltyEnds, c.binsDue), earliest(c.idleDue(), c.sweepDue()))
		if ready == 0 && !c.flush.Load() && !c.woken.Load() && (wake.IsZero() || wake.After(now)) {
			more = c.rest(wake, c.awaited(false) || !penaltyEnds.IsZero())
			continue
		}
		at, never := c.nextRun(c.lastRun)
		if never || !c.sleepUntil(at) {
			return
		}
		if more = c.runOnce() || c.rest(time.Time{}, false); more {
			more = !c.stopping()
		}
	}
}

// openInputs are those that may be taken from: a full loop holds back new input.
func (c *consumer) openInputs() []*link {
	if len(c.loops) > 0 && session.Full(roomIn(c.loops)) {
		c.blocked.Store(true)
		if session.Full(roomIn(c.loops)) {
			return c.loops
		}
	}
	return c.inputs
}

// waiting returns how many FlowFiles are ready, and when the next penalty ends.
func (c *consumer) waiting() (ready int64, penaltyEnds time.Time) {
	for _, l := range c.openInputs() {
		count, ends := l.Queue.Waiting()
		if ready += count; ends != 0 && !c.gaveUp() {
			penaltyEnds = earliest(penaltyEnds, time.Unix(0, ends))
		}
	}
	return ready, penaltyEnds
}

// idleDue is when a processor that is triggered when empty runs next.
func (c *consumer) idleDue() time.Time {
	if c.instance == nil || c.instance.Idle == nil {
		return time.Time{}
	}
	return cmp.Or(c.lastRun, time.Unix(1, 0)).Add(max(c.period, c.wiring.Yield, session.MinPause))
}

// runOnce is one scheduled run. It returns false if the task cannot go on until
// something wakes it.
func (c *consumer) runOnce() bool {
	c.active.Add(1)
	defer c.active.Add(-1)
	step := c.step
	if step == nil {
		step = (*consumer).batch
	}
	for {
		room, ok := c.roomOrBlock()
		if !ok {
			return false
		}
		c.begin(room)
		made, sent := c.session.Made(), c.session.Sent()
		worked, err := step(c)
		if worked || err != nil || c.session.Made() > made || c.instance != nil && c.instance.Idle != nil {
			c.runs++
		}
		c.clock()
		stuck := c.session.Stuck()
		// Filling a bin or a line is no success yet: a failure gives the members back.
		c.conclude(worked && c.merger == nil || c.session.Made() > made || c.session.Sent() > sent, err)
		if c.scheduled() || c.instance != nil && c.instance.Idle != nil {
			c.lastRun = time.Now()
			c.beat.mark(err == nil && (!worked || c.instance.Description.PerRun > 0))
		}
		if err != nil || stuck {
			// With no input to blame, a run until idle would only meet the same error again.
			c.stalled.Store(c.gaveUp() && (c.culprit == 0 || vfs.IsFull(err)))
			return true
		}
		if c.step != nil {
			return worked
		}
		// A run that takes all that waits may need several batches.
		if !worked || !c.scheduled() || c.instance.Description.PerRun > 0 || c.stopping() {
			return true
		}
	}
}

// batch takes what is waiting and commits what becomes of it.
func (c *consumer) batch() (worked bool, err error) {
	if err := c.take(c.limit()); err != nil {
		return false, err
	}
	worked = c.session.Inputs() > 0
	if worked && !c.pure() && c.group == nil {
		if err := c.session.WaitForInput(c.ctx); err != nil {
			return false, err
		}
	}
	c.started = time.Now()
	c.culprit = 0
	// A full disk is no input's fault, unless it made more than a whole batch should.
	if err = session.Guard(c.work); err == nil {
		err = c.commit()
	} else if c.ctx.Err() == nil && (!vfs.IsFull(err) || c.session.Wrote() > batchBytes) {
		c.penalizeCulprit()
	}
	if c.merger != nil {
		c.noteBins(c.session.Holding(), worked)
	}
	return worked, err
}

// penalizeCulprit lets the input that broke a batch wait, so that others get by.
// Where that is not known, small batches part it from the others.
func (c *consumer) penalizeCulprit() {
	c.size = 1
	for i := range c.session.Inputs() {
		if c.culprit == 0 || c.culprit == i+1 {
			c.session.PenalizeInput(i, max(c.wiring.Penalty, session.MinPause))
		}
	}
}

func (c *consumer) limit() store.Size {
	limit := store.Size{Count: min(c.size, c.space.Count), Bytes: batchBytes}
	if c.scheduled() && c.instance.Description.PerRun > 0 {
		limit.Count = min(int64(c.instance.Description.PerRun), c.space.Count)
	} else if c.taskCount > 1 && !c.pure() {
		ready, _ := c.waiting()
		limit.Count = min(limit.Count, ready/int64(c.taskCount)+1)
	}
	return limit
}

// take takes from the inputs in turn, so that none starves.
func (c *consumer) take(limit store.Size) error {
	inputs := c.openInputs()
	c.from, c.turn = c.from[:0], c.turn+1
	for i := 0; i < len(inputs) && !session.Full(limit); i++ {
		l := inputs[(c.turn+i)%len(inputs)]
		took, err := c.session.Take(l.Queue, limit)
		if err == nil && took.Count > 0 {
			err = c.session.WaitForSource(c.ctx, &l.source.pending)
		}
		if err != nil {
			return err
		}
		limit = limit.Minus(took)
		for range took.Count {
			c.from = append(c.from, l)
		}
	}
	if c.taskCount > 1 && session.Full(limit) {
		c.input.ring()
	}
	return nil
}

// work runs the component's code on the batch.
func (c *consumer) work() (err error) {
	in := c.instance
	switch {
	case len(c.from) == 0 && in != nil && in.Idle != nil:
		if failure := ignorePause(in.Idle(c.ctx, &producer{task: c.task})); failure != nil {
			c.reportBatch(failure)
			c.session.Yield()
		}
	case len(c.from) == 0:
	case in != nil && in.Sink != nil:
		err = c.deliver(0)
	default:
		err = c.transform()
	}
	if err != nil {
		return err
	}
	if c.culprit = 0; c.merger == nil {
		return nil
	}
	ready, _ := c.waiting()
	tick := component.Tick{Now: time.Now(), Drained: ready == 0 && c.units == len(c.from), Do: c.session.Do}
	tick.Flush = tick.Drained && c.flush.Swap(false)
	if tick.Room = int(max(c.space.Count-c.session.Output().Count, 0)); c.scheduled() && in.Description.PerRun > 0 {
		tick.Room = min(tick.Room, in.Description.PerRun)
	}
	c.woken.Store(false)
	if err := c.sweepLines(); err != nil {
		return err
	}
	if c.binsDue, err = in.AfterBatch(c.ctx, tick); err != nil || c.session.Inputs() == len(c.from) {
		return err
	}
	return c.deliverCalled()
}

// deliverCalled gives a sink what its AfterBatch hook has called from its lines.
func (c *consumer) deliverCalled() error {
	first := len(c.from)
	for i := first; i < c.session.Inputs(); i++ {
		from := slices.IndexFunc(c.inputs, func(l *link) bool { return l.Queue == c.session.Input(i).Queue })
		c.from = append(c.from, c.inputs[from])
	}
	c.session.Calling = true
	defer func() { c.session.Calling = false }()
	return c.deliver(first)
}

func (c *consumer) isExpired(i int) bool {
	return c.from[i].expired(c.session.Input(i).File.Entered, c.started.UnixNano())
}

func (c *consumer) transform() (err error) {
	for i := range c.from {
		switch c.culprit = i + 1; {
		case c.instance == nil:
			err = c.forward(i, nil)
		case c.isExpired(i):
			err = c.session.Expire(i)
		default:
			err = c.session.Transform(c.ctx, i, c.instance.Transform)
		}
		if err != nil {
			return err
		}
		if c.batchIsDue() && (c.units < len(c.from) || c.overtime()) {
			c.size = int64(c.units)
			return nil
		}
	}
	c.grow()
	return nil
}

// forward is the unit of work of a port or a funnel.
func (c *consumer) forward(i int, attributes map[string]string) error {
	if c.isExpired(i) {
		return c.session.Expire(i)
	}
	if err := c.session.Forward(i, &c.wiring.Routes[0], attributes); err != nil {
		return err
	}
	return c.session.EndUnit()
}

func (c *consumer) grow() {
	if int64(len(c.from)) >= c.size {
		c.size = min(4*c.size, batchCount)
	}
}

// deliver runs a sink on the inputs from the first on.
func (c *consumer) deliver(first int) error {
	inputs := make([]int, 0, len(c.from)-first)
	for i := first; i < len(c.from); i++ {
		if !c.isExpired(i) {
			inputs = append(inputs, i)
		} else if err := c.session.Expire(i); err != nil {
			return err
		}
	}
	if len(inputs) == 0 {
		return nil
	}
	err := c.session.Deliver(c.ctx, inputs, c.instance.Sink)
	if time.Since(c.started) > cmp.Or(c.runDuration, sinkWindow) {
		c.size = max(1, int64(len(c.from))/2)
	} else {
		c.grow()
	}
	return err
}
