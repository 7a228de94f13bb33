package control

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/component"
)

// ControlRate limits how fast FlowFiles go on.
var ControlRate = component.Sink(standard+"ControlRate", "Limits how many FlowFiles or bytes go on in a period.", declareRate)

const (
	byData, byCount, byAttribute, byDataOrCount = "data rate", "flowfile count", "attribute value", "data rate or flowfile count"
	holdExcess, routeExcess                     = "Hold FlowFile", "Route to 'rate exceeded'"
)

const rateDetails = `The period slides: a FlowFile passes if less than the maximum has passed in the last Time Duration. So all of a period's allowance can go in one burst, and a short period gives an even flow. A FlowFile that takes the total past the maximum passes whole, and a pause makes up for the excess.

FlowFiles that are held stay in their queue, in its order, and count toward its back pressure. They cost no CPU. Those of one group hold up no other group, unless they fill the connection. With a Grouping Attribute they are set aside as in a merger's bin: they expire, but cannot be dropped until the processor stops.

What has passed still counts after a restart or a crash. Changing the criteria, a maximum, the period or an attribute's name starts the counts again, as does clearing the state.

A run until idle waits until all have passed, however long that takes.` + testedWith

var ratePeriod = component.Convert(component.Duration, func(d time.Duration) (time.Duration, error) {
	if d < time.Second || d > math.MaxInt32*time.Second {
		return 0, errors.New("must be from 1 second to 68 years")
	}
	return d, nil
})

// rateSettings is the properties of ControlRate.
type rateSettings struct {
	criteria, maximum, strategy *component.Property[string]
	measured, grouping          *component.Property[string]
	period                      *component.Property[time.Duration]
	maxBytes                    *component.Property[int64]
	maxCount                    *component.Property[int]
}

func declareRate(s *component.Spec) component.SinkFunc {
	s.Tags("rate control", "throttle", "rate", "throughput", "limit")
	s.Details(rateDetails)
	s.FreeOfEffects()
	s.Stateful("What each group has passed in the last period.", component.Local)
	t := &throttle{spec: s, groups: map[string]*rateGroup{}}
	t.criteria = component.Prop(s, "Rate Control Criteria", component.Choices(
		component.Choice{Value: byData, Doc: "Bytes of content."},
		component.Choice{Value: byCount, Doc: "FlowFiles."},
		component.Choice{Value: byAttribute, Doc: "The sum of an attribute."},
		component.Choice{Value: byDataOrCount, Doc: "Bytes and FlowFiles, whichever reaches its maximum first."},
	), "What is counted.").Default(byData)
	t.period = component.Prop(s, "Time Duration", ratePeriod, "The period that the maximum is for.").Default("1 min")
	t.maximum = component.Prop(s, "Maximum Rate", component.NonEmpty, "How much may pass in a period: a size such as 1 MB for data rate, or else a whole number.").
		Optional().When(t.criteria, byData, byCount, byAttribute)
	t.maxBytes = component.Prop(s, "Maximum Data Rate", component.DataSize, "How much content may pass in a period.").Optional().When(t.criteria, byDataOrCount)
	t.maxCount = component.Prop(s, "Maximum FlowFile Rate", component.PositiveInt, "How many FlowFiles may pass in a period.").Optional().When(t.criteria, byDataOrCount)
	t.strategy = component.Prop(s, "Rate Exceeded Strategy", component.Choices(
		component.Choice{Value: holdExcess, Doc: "It stays queued until it may pass."},
		component.Choice{Value: routeExcess, Doc: "It goes to rate exceeded at once."},
	), "What happens to a FlowFile that comes once the maximum is reached.").Default(holdExcess)
	t.measured = component.Prop(s, "Rate Controlled Attribute", component.NonEmpty, "The attribute to sum, such as record.count. It must be a whole number above 0.").
		Optional().When(t.criteria, byAttribute)
	t.grouping = component.Prop(s, "Grouping Attribute", component.NonEmpty, "Gives each value of this attribute a limit of its own. FlowFiles without it are one more group.").Optional()
	t.success = s.Relationship("success", "FlowFiles within the rate, unchanged.")
	s.Failure("failure", "FlowFiles without a usable Rate Controlled Attribute.")
	t.exceeded = s.Relationship("rate exceeded", "FlowFiles beyond the rate, unchanged.").When(func() bool { return t.strategy.Get() == routeExcess })

	s.AfterBatch(t.attend)
	s.PerRun(1000)
	s.Paced(func() time.Time { return t.closedUntil })
	s.Validate(func() (err error) {
		t.rate.period = t.period.Get()
		t.rate.limit, err = t.limit()
		t.settings = t.describeSettings()
		return err
	})
	return t.deliver
}

func (r *rateSettings) limit() (limit amount, err error) {
	switch criteria := r.criteria.Get(); {
	case criteria == byDataOrCount && r.maxBytes.Get() < 1:
		return limit, r.maxBytes.Invalidf("is required, and must be at least 1 B")
	case criteria == byDataOrCount && !r.maxCount.IsSet():
		return limit, r.maxCount.Invalidf("is required")
	case criteria == byDataOrCount:
		return amount{r.maxBytes.Get(), int64(r.maxCount.Get())}, nil
	case criteria == byAttribute && !r.measured.IsSet():
		return limit, r.measured.Invalidf("is required")
	case !r.maximum.IsSet():
		return limit, r.maximum.Invalidf("is required")
	case criteria == byData:
		if limit.bytes, err = component.ParseDataSize(r.maximum.Get()); err != nil || limit.bytes < 1 {
			return limit, r.maximum.Invalidf("%q is not a data size of at least 1 B, such as 10 MB", r.maximum.Get())
		}
	default:
		if limit.count, err = strconv.ParseInt(r.maximum.Get(), 10, 64); err != nil || limit.count < 1 {
			return limit, r.maximum.Invalidf("%q is not a whole number above 0", r.maximum.Get())
		}
	}
	return limit, nil
}

func (r *rateSettings) costOf(f component.FlowFile) (amount, error) {
	if !r.measured.IsSet() {
		return amount{f.Size(), 1}, nil
	}
	n, err := wholeAttribute(f, r.measured.Get())
	if err == nil && n < 1 {
		err = fmt.Errorf("the attribute %q is %d, and must be above 0", r.measured.Get(), n)
	}
	return amount{count: n}, err
}
