package signals

import (
	"cmp"
	"context"
	"maps"
	"math"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
)

// Notify gives the signals that [Wait] waits for.
var Notify = component.Sink(standard+"Notify", "Counts FlowFiles under a signal in a cache, which releases those that Wait holds for it.", declareNotify)

type notifier struct {
	spec        *component.Spec
	id, counter *component.Expression[string]
	delta       *component.Expression[int]
	cache       *component.Property[service.AtomicMapCacheClient]
	shared      *component.Property[*javaregex.Regexp]
	notified    string
	success     *component.Relationship
}

// notice is what one FlowFile adds to its signal.
type notice struct {
	*component.Parcel
	id, counter, visit string
	delta              int
	attributes         map[string]string
}

func declareNotify(s *component.Spec) component.SinkFunc {
	s.Tags("cache", "signal", "release", "notify", "distributed")
	s.Details("A FlowFile counts once, even if it is tried again after a crash. While the cache is away, FlowFiles stay in their queue. " +
		"For signals to outlive a restart, give the server a Persistence Directory. See [Caches](../caches.md#signals).\n\n" + testedWith)
	n := notifier{spec: s}
	n.id = component.Expr(s, "Release Signal Identifier", cacheuse.Key, "The signal's key in the cache.").Formerly("release-signal-id")
	n.counter = component.Expr(s, "Signal Counter Name", component.String, "Which of the signal's counters to change.").Default(defaultCounter).Formerly("signal-counter-name")
	n.delta = component.Expr(s, "Signal Counter Delta", component.IntBetween(math.MinInt32, math.MaxInt32), "What to add to the counter. 0 clears it, which closes a gate.").
		Default("1").Formerly("signal-counter-delta")
	buffer := component.Prop(s, "Signal Buffer Count", component.PositiveInt,
		"How many FlowFiles one run takes, if the processor has a schedule. Without one, all that wait share an update.").Default("1").Formerly("signal-buffer-count")
	n.cache = component.Prop(s, "Distributed Cache Service", service.AtomicMapCache, "Holds the signals.").Formerly("distributed-cache-service")
	n.shared = component.Prop(s, "Attribute Cache Regular Expression", component.Regex, "Attributes whose whole name matches, except `uuid`, are stored with the signal for Wait to copy.").
		Optional().Formerly("attribute-cache-regex", "Attribute Cache Regex")
	n.notified = s.Writes("notified", "Whether the FlowFile was counted.")
	n.success = s.Relationship("success", "FlowFiles that were counted.")
	s.Failure("failure", "FlowFiles without an identifier or a delta, and those whose key holds something else or whose signal is too large for the cache.")
	s.Validate(func() error {
		s.PerRun(buffer.Get())
		return nil
	})
	return n.deliver
}

func (n *notifier) deliver(ctx context.Context, batch []component.Parcel) error {
	notices := make([]*notice, 0, len(batch))
	for i := range batch {
		each := &notice{Parcel: &batch[i]}
		if err := n.read(each); err != nil {
			n.conclude(each, err)
		} else {
			notices = append(notices, each)
		}
	}
	gathered := bySignal(notices, func(each *notice) string { return each.id })
	changes := cacheuse.Column(gathered, counting)
	commit(ctx, n.cache.Get(), batch[0].Session(), n.spec.Log(), changes)
	for i, c := range changes {
		for _, each := range gathered[i] {
			n.conclude(each, c.err)
		}
	}
	return nil
}

func (n *notifier) read(each *notice) error {
	f := each.FlowFile
	var errs [3]error
	each.id, errs[0] = n.id.Eval(f)
	each.counter, errs[1] = n.counter.Eval(f)
	each.delta, errs[2] = n.delta.Eval(f)
	each.counter, each.visit = cmp.Or(each.counter, defaultCounter), visitOf(f)
	if err := cmp.Or(errs[:]...); err != nil || !n.shared.IsSet() {
		return err
	}
	each.attributes = map[string]string{}
	for name, value := range f.All() {
		matches, err := n.shared.Get().Matches(name)
		if err != nil {
			return err
		}
		if matches && name != "uuid" && name != receiptsAttribute {
			each.attributes[name] = value
		}
	}
	return nil
}

// counting is the change that the notices of one signal make.
func counting(notices []*notice) *change {
	return &change{
		id:     notices[0].id,
		visits: cacheuse.Column(notices, func(each *notice) string { return each.visit }),
		apply: func(s *signal) bool {
			counted := s.receipted()
			var fresh []string
			for _, each := range notices {
				if counted[each.visit] == nil {
					s.add(each.counter, each.delta)
					maps.Copy(s.Attributes, each.attributes)
					fresh = append(fresh, each.visit)
				}
			}
			return s.issue(fresh, nil)
		},
	}
}

func (n *notifier) conclude(each *notice, err error) {
	if err != nil {
		each.Err = &component.Failure{Err: err, Attributes: map[string]string{n.notified: "false"}}
		return
	}
	each.Set(n.notified, "true")
	each.Route = n.success
}
