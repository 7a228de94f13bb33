package signals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// Wait holds FlowFiles until [Notify] has given their signal.
var Wait = component.Sink(standard+"Wait", "Holds FlowFiles until Notify has given their signal often enough.", declareWait)

const (
	startAttribute = "wait.start.timestamp"
	counterPrefix  = "wait.counter."

	replaceAttributes, keepUpstream = "replace", "keep"
)

const waitDetails = `To wait for the parts of a split, send the original here and the parts, once they are done, to Notify. Use ` +
	"`${fragment.identifier}` as the identifier of both, and `${fragment.count}` as the target. `examples/wait-for-a-batch` does that." + `

Lead the relationship wait back to this processor. A FlowFile goes round once, and is then set aside in its queue until its signal or its expiry comes. It holds up no other, and leaves in the order of the queue. As in a merger's bin, it cannot be dropped until the processor stops. Each signal that is waited for takes a few KB of memory, so beyond 50,000 their FlowFiles count toward back pressure again.

A Notify in the same Runnel wakes it at once. Other signals, and expiry, are looked for twice a second, and less often beyond 2,500 signals. Expressions are evaluated again every 10 seconds, and less often beyond 10,000 FlowFiles. If wait leads through other processors, FlowFiles go round about once a second.

A signal that a FlowFile has used is still its own after a crash. While the cache is away, FlowFiles stay in their queue. See [Caches](../caches.md#signals).

` + testedWith

type waiter struct {
	spec               *component.Spec
	id, counter        *component.Expression[string]
	target, releasable *component.Expression[int]
	buffer             *component.Property[int]
	expiry             *component.Property[time.Duration]
	cache              *component.Property[service.AtomicMapCacheClient]
	copyMode, mode     *component.Property[string]

	success, wait, expired, failure *component.Relationship
	room                            *room
}

// want is a signal and the terms on which it releases a FlowFile.
type want struct {
	id string
	terms
}

// guest is a FlowFile of the batch, and what its signal says to it.
type guest struct {
	*component.Parcel
	want
	visit   string
	expires time.Time
	// isNew is true at its first coming, when it has no start time yet.
	isNew bool

	seen   view
	passes bool
}

func declareWait(s *component.Spec) component.SinkFunc {
	s.Tags("cache", "signal", "release", "wait", "hold", "gate", "distributed")
	s.Details(waitDetails)
	count := component.IntBetween(0, math.MaxInt32)
	w := &waiter{spec: s}
	w.id = component.Expr(s, "Release Signal Identifier", cacheuse.Key, "The signal's key in the cache.").Formerly("release-signal-id")
	w.target = component.Expr(s, "Target Signal Count", component.NonNegativeInt, "The count to wait for, which a release then takes from the signal.").Default("1").Formerly("target-signal-count")
	w.counter = component.Expr(s, "Signal Counter Name", component.String, "The counter to go by. If unset, the sum of all.").Optional().Formerly("signal-counter-name")
	w.buffer = component.Prop(s, "Wait Buffer Count", component.PositiveInt,
		"How many FlowFiles of a signal are told the same counts, and how many one run takes if the processor has a schedule.").Default("1").Formerly("wait-buffer-count")
	w.releasable = component.Expr(s, "Releasable FlowFile Count", count,
		"How many FlowFiles pass each time the target is reached. With 0 it is a gate: all pass and take nothing, for as long as the count is at the target.").
		Default("1").Formerly("releasable-flowfile-count")
	w.expiry = component.Prop(s, "Expiration Duration", component.Duration, "How long a FlowFile may wait.").Default("10 min").Formerly("expiration-duration")
	w.cache = component.Prop(s, "Distributed Cache Service", service.AtomicMapCache, "Holds the signals.").Formerly("distributed-cache-service")
	w.copyMode = component.Prop(s, "Attribute Copy Mode", component.Choices(
		component.Choice{Value: replaceAttributes, Label: "Replace if present", Doc: "The signal's value wins."},
		component.Choice{Value: "keeporiginal", Label: "Keep original", Doc: "The FlowFile's value wins."},
	), "What happens to an attribute that both the FlowFile and its signal have.").Default("keeporiginal").Formerly("attribute-copy-mode")
	w.mode = component.Prop(s, "Wait Mode", component.Choices(
		component.Choice{Value: "wait", Label: "Transfer to wait relationship", Doc: "It goes to wait, and makes room for more input."},
		component.Choice{Value: keepUpstream, Label: "Keep in the upstream connection", Doc: "It stays in its queue, and counts toward the back pressure there."},
	), "Where a FlowFile waits.").Default("wait").Formerly("wait-mode")
	pause := component.Prop(s, "Wait Penalty Duration", component.Duration, "The pause between looks in the cache for the signals that FlowFiles wait for.").
		Optional().Formerly("wait-penalty-duration")
	s.Writes(startAttribute, "When it began to wait, in milliseconds since 1970. It is removed when the wait ends.")
	s.Writes(counterPrefix+"<counterName>", "Each of the signal's counts before the release, and their sum as `wait.counter.total`.")
	w.success = s.Relationship("success", "FlowFiles that their signal released.")
	w.wait = s.Relationship("wait", "FlowFiles whose signal has not come yet.")
	w.expired = s.Relationship("expired", "FlowFiles that waited too long.")
	w.failure = s.Failure("failure", "FlowFiles without an identifier or a count, and those whose key holds something that is no signal.").Penalizing()

	w.room = &room{spec: s, watches: map[string]*watch{}}
	s.AfterBatch(w.room.attend)
	s.Validate(func() error {
		s.PerRun(w.buffer.Get())
		return nil
	})
	s.OnStart(func(context.Context) error {
		w.room.open(w.cache.Get(), cmp.Or(pause.Get(), defaultPause), w.mode.Get() == keepUpstream)
		return nil
	})
	s.OnStop(w.room.close)
	return w.deliver
}

func (w *waiter) deliver(ctx context.Context, batch []component.Parcel) error {
	now, guests := time.Now(), make([]*guest, 0, len(batch))
	for i := range batch {
		g := &guest{Parcel: &batch[i]}
		if err := w.read(g, now); err != nil {
			w.fail(g, err)
		} else {
			guests = append(guests, g)
		}
	}
	gathered := bySignal(guests, func(g *guest) string { return g.id })
	changes := cacheuse.Column(gathered, func(guests []*guest) *change { return w.releasing(guests, now) })
	commit(ctx, w.cache.Get(), batch[0].Session(), w.spec.Log(), changes)
	for i, c := range changes {
		for _, g := range gathered[i] {
			if c.err != nil {
				w.fail(g, c.err)
			} else {
				g.Route = w.route(g, now)
			}
		}
	}
	return nil
}

func (w *waiter) wantOf(f component.FlowFile) (wanted want, err error) {
	var errs [4]error
	wanted.id, errs[0] = w.id.Eval(f)
	wanted.counter, errs[1] = w.counter.Eval(f)
	wanted.target, errs[2] = w.target.Eval(f)
	wanted.releasable, errs[3] = w.releasable.Eval(f)
	return wanted, cmp.Or(errs[:]...)
}

func (w *waiter) read(g *guest, now time.Time) (err error) {
	start := now
	text, started := g.Attr(startAttribute)
	if started {
		millis, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return fmt.Errorf("%s is not a number of milliseconds", startAttribute)
		}
		start = time.UnixMilli(millis)
	}
	g.isNew, g.expires, g.visit = !started, start.Add(w.expiry.Get()), visitOf(g.FlowFile)
	g.want, err = w.wantOf(g.FlowFile)
	return err
}

// releasing is the change that the guests of one signal make.
func (w *waiter) releasing(guests []*guest, now time.Time) *change {
	c := &change{id: guests[0].id}
	c.apply = func(s *signal) bool {
		released, before := s.receipted(), s.look()
		seen, stale := before, false
		var fresh []string
		c.visits = nil
		for i, g := range guests {
			if stale && i%w.buffer.Get() == 0 {
				seen, stale = s.look(), false
			}
			if r := released[g.visit]; r != nil && r.Seen != nil {
				g.seen, g.passes, c.visits = *r.Seen, true, append(c.visits, g.visit)
				continue
			}
			inTurn := g.Called || w.room.nobodyWants(g.want)
			if g.seen, g.passes = seen, inTurn && !now.After(g.expires) && s.pass(g.terms); g.passes && g.spends() {
				fresh, stale = append(fresh, g.visit), true
			}
		}
		c.visits = append(c.visits, fresh...)
		return s.issue(fresh, &before)
	}
	return c
}

func (w *waiter) route(g *guest, now time.Time) *component.Relationship {
	w.tell(g)
	if g.passes || now.After(g.expires) {
		if g.Remove(startAttribute); g.passes {
			return w.success
		}
		return w.expired
	}
	if g.isNew {
		g.Set(startAttribute, strconv.FormatInt(now.UnixMilli(), 10))
	}
	onward, circles := w.wait, !g.Session().Loops(w.wait)
	if w.mode.Get() == keepUpstream {
		onward, circles = component.Requeue, false
	}
	// Holding would drop the edits, and what sits on a longer loop expects to see the FlowFile.
	if g.isNew || w.wantsOtherwise(g) || circles && g.Called {
		return onward
	}
	return w.room.hold(g, now, circles)
}

// tell copies what the FlowFile saw of its signal.
func (w *waiter) tell(g *guest) {
	if !g.seen.given() {
		return
	}
	for name, value := range g.seen.Attributes {
		if _, has := g.Attr(name); !has || w.copyMode.Get() == replaceAttributes {
			g.Set(name, value)
		}
	}
	for name, count := range g.seen.Counts {
		g.Set(counterPrefix+name, strconv.FormatInt(count, 10))
	}
	g.Set(counterPrefix+"total", strconv.FormatInt(g.seen.count(""), 10))
}

// wantsOtherwise reports whether what it was told changes what it waits for, as when Notify passes the target on.
func (w *waiter) wantsOtherwise(g *guest) bool {
	if !g.seen.given() {
		return false
	}
	now, err := w.wantOf(g.FlowFile)
	return err != nil || now != g.want
}

func (w *waiter) fail(g *guest, err error) {
	_, started := g.Attr(startAttribute)
	if _, passing := errors.AsType[*component.RetryError](err); passing || !started {
		g.Err = err
		return
	}
	// An error would undo the removal, and a second attempt would then inherit the first one's time.
	w.spec.Log().Error(err.Error(), "filename", g.Get("filename"), "uuid", g.UUID())
	g.Remove(startAttribute)
	g.Set(component.FailureReason, w.spec.Scrub(err.Error()))
	g.Penalize()
	g.Route = w.failure
}
