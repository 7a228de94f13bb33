package control

import (
	"context"
	"io"
	"time"

	"runnel.example/runnel/component"
)

// MonitorActivity reports when FlowFiles stop coming, and when they come again.
var MonitorActivity = component.Transform(standard+"MonitorActivity", "Sends a message when FlowFiles stop coming, and another when they come again.", declareMonitor)

const (
	inactiveSinceKey             = "LocalFlowActivityInfo.lastSuccessfulTransfer"
	inactiveStart, inactiveSpell = "inactivityStartMillis", "inactivityDurationMillis"

	// shortestRepeat keeps a threshold of zero from making messages as fast as it can.
	shortestRepeat = 100 * time.Millisecond
)

const monitorDetails = `It sleeps until the threshold has passed, and so reports on time at no cost. Like any processor, it does nothing while one of its connections is full. Messages are repeated at most ten times a second. If a message's expression fails, the message is the error.

A run until idle does not wait for the threshold. In a stateless group, FlowFiles pass and nothing is reported.` + testedWith

type monitor struct {
	spec                                 *component.Spec
	threshold                            *component.Property[time.Duration]
	inactiveMessage, restoredMessage     *component.Expression[string]
	repeats, waitsForAny, resets, copies *component.Property[bool]
	success, inactive, restored          *component.Relationship

	activity
	// came is set from a FlowFile until the end of its batch.
	came bool
}

// activity is what the monitor knows of the flow.
type activity struct {
	loaded, seenAny, isInactive bool
	// last is when the last FlowFile came, or else the start. reported is when it last said that none has since.
	last, reported time.Time
}

func declareMonitor(s *component.Spec) component.TransformFunc {
	s.Tags("monitor", "flow", "active", "inactive", "activity", "detection", "alert")
	s.Details(monitorDetails)
	s.FreeOfEffects()
	s.Stateful("While the flow is inactive, when it was last active.", component.Cluster, component.Local)
	const now, minutes = "${now():format('yyyy/MM/dd HH:mm:ss')}", "${inactivityDurationMillis:toNumber():divide(60000)} minutes"
	m := &monitor{spec: s}
	m.threshold = component.Prop(s, "Threshold Duration", component.Duration, "How long no FlowFile must come for the flow to be inactive.").Environment().Default("5 min")
	m.repeats = component.Prop(s, "Continually Send Messages", component.Bool, "Whether the message of inactivity is repeated each time the threshold passes.").Default("false")
	m.inactiveMessage = component.Expr(s, "Inactivity Message", component.String, "The content of what goes to inactive.").
		Default("Lacking activity as of time: " + now + "; flow has been inactive for " + minutes)
	m.restoredMessage = component.Expr(s, "Activity Restored Message", component.String, "The content of what goes to activity.restored.").
		Default("Activity restored at time: " + now + " after being inactive for " + minutes)
	m.waitsForAny = component.Prop(s, "Wait for Activity", component.Bool, "Whether nothing is reported, after a start, until a FlowFile has come.").Default("false")
	m.resets = component.Prop(s, "Reset State on Restart", component.Bool, "Whether the flow counts as active at each start. Otherwise an inactive one stays inactive.").Default("true")
	m.copies = component.Prop(s, "Copy Attributes", component.Bool, "Whether the message of restored activity gets the attributes of the FlowFile that restored it.").Default("false")
	scope := component.Prop(s, "Monitoring Scope", component.OneOf("node", "cluster"), "Whose FlowFiles count. On one node, both are the same.").Default("node")
	component.Prop(s, "Reporting Node", component.OneOf("all", "primary"), "Which nodes send the messages. On one node, both are the same.").Default("all").When(scope, "cluster")
	s.Writes(inactiveStart, "On a message: when the flow was last active, in milliseconds since 1970.")
	s.Writes(inactiveSpell, "On a message: for how many milliseconds it has been inactive.")
	m.success = s.Relationship("success", "All incoming FlowFiles, unchanged.")
	m.inactive = s.Relationship("inactive", "A message that no FlowFile has come for the threshold.")
	m.restored = s.Relationship("activity.restored", "A message that a FlowFile has come after that.")

	s.AfterBatch(m.watch)
	s.PerRun(50)
	s.OnStart(func(context.Context) error {
		if m.last = time.Now(); s.InStatelessGroup() {
			s.Log().Warn("It reports nothing in a stateless group, where a processor runs only when there is input.")
		} else {
			s.Wake()
		}
		return nil
	})
	return m.pass
}

// undoable makes the changes that follow part of a unit of work.
func (m *monitor) undoable(session component.Session) {
	before := m.activity
	session.OnRollback(func() { m.activity = before })
}

func (m *monitor) load(session component.Session) {
	if m.loaded {
		return
	}
	m.undoable(session)
	m.loaded = true
	state := session.State(component.Local)
	if millis, ok := storedInt(state, inactiveSinceKey); ok && !m.resets.Get() {
		m.last, m.seenAny, m.isInactive = time.UnixMilli(millis), true, true
	} else {
		state.Delete(inactiveSinceKey)
	}
}

func (m *monitor) pass(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	session := f.Session()
	m.load(session)
	if m.came = true; !m.isInactive {
		return m.success, nil
	}
	m.undoable(session)
	m.isInactive = false
	session.State(component.Local).Delete(inactiveSinceKey)
	message := session.Create()
	if m.copies.Get() {
		for name, value := range f.All() {
			message.Set(name, value)
		}
	}
	return m.success, m.send(message, m.restoredMessage, m.restored)
}

// watch is the AfterBatch hook.
func (m *monitor) watch(_ context.Context, tick component.Tick) (time.Time, error) {
	if m.spec.InStatelessGroup() {
		return time.Time{}, nil
	}
	if m.came {
		m.came, m.seenAny, m.last = false, true, tick.Now
		return m.due(), nil
	}
	var sent bool
	err := tick.Do(func(session component.Session) error {
		m.load(session)
		if due := m.due(); due.IsZero() || due.After(tick.Now) {
			return nil
		}
		m.undoable(session)
		m.isInactive, m.reported, sent = true, tick.Now, true
		session.State(component.Local).Set(inactiveSinceKey, decimal(m.last.UnixMilli()))
		return m.send(session.Create(), m.inactiveMessage, m.inactive)
	})
	// The message may yet be rolled back, and is then due again.
	if sent {
		return tick.Now, err
	}
	return m.due(), err
}

// due is when inactivity is next to be reported, or the zero time.
func (m *monitor) due() time.Time {
	switch {
	case m.waitsForAny.Get() && !m.seenAny, m.isInactive && !m.repeats.Get():
		return time.Time{}
	case m.isInactive && !m.reported.IsZero():
		return m.reported.Add(max(m.threshold.Get(), shortestRepeat))
	}
	return m.last.Add(m.threshold.Get())
}

func (m *monitor) send(message component.FlowFile, text *component.Expression[string], to *component.Relationship) error {
	message.Set(inactiveStart, decimal(m.last.UnixMilli()))
	message.Set(inactiveSpell, decimal(time.Now().UnixMilli()-m.last.UnixMilli()))
	content, err := text.Eval(message)
	if err != nil { // an alarm with the wrong words is better than none
		m.spec.Log().Error(err.Error())
		content = m.spec.Scrub(err.Error())
	}
	if _, err := io.WriteString(message.Write(), content); err != nil {
		return err
	}
	return message.Session().Transfer(message, to)
}
