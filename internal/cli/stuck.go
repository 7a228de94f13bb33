package cli

import (
	"fmt"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// stuck lists what an idle flow has left undone, with the likely reasons.
func stuck(p *plan.Plan, status engine.Status, unfinished []error) (lines []string) {
	d := diagnosis{Plan: p, full: map[string]string{}, failing: map[string]bool{}}
	for _, c := range status.Connections {
		limits, waiting := p.Connections.Get(c.ID), c.Queued.Minus(c.Held)
		if limits.BackPressureCount > 0 && waiting.Count >= limits.BackPressureCount || limits.MaxBytes > 0 && waiting.Bytes >= limits.MaxBytes {
			d.full[limits.SourceID] = c.Path
		}
	}
	for _, each := range status.Processors {
		d.failing[each.ID] = each.Failed > 0 || each.Errors > 0
	}
	for _, c := range status.Connections {
		if c.Queued.Count > 0 {
			lines = append(lines, fmt.Sprintf("connection %q holds %s: %s", c.Path, console.Plural(c.Queued.Count, "FlowFile"), d.reason(c)))
		}
	}
	for _, err := range unfinished {
		lines = append(lines, err.Error())
	}
	return lines
}

// diagnosis guesses why data does not move. Its maps are by component id.
type diagnosis struct {
	*plan.Plan
	// full names an outgoing connection that is at its limit.
	full    map[string]string
	failing map[string]bool
}

func (d diagnosis) reason(c engine.ConnectionStatus) string {
	id := d.Connections.Get(c.ID).DestinationID
	destination := d.Document.Get(id)
	name, group := d.Document.Describe(destination), d.Groups.Get(destination.Info().GroupID)
	port, isPort := destination.(*flow.Port)
	processor := d.Processors.Get(id)
	switch {
	case processor != nil && processor.State == flow.Disabled, isPort && port.State == flow.Disabled:
		return name + " is disabled"
	case processor == nil && !d.hasOutput(id):
		return name + " leads nowhere"
	case group == nil || !d.Valid(id):
		return name + " is not valid"
	case group.Stateless != nil && group.Stateless.State == flow.Disabled:
		return d.Document.Describe(group.Stateless) + " is disabled"
	case d.full[id] != "":
		return fmt.Sprintf("%s waits for room in %q", name, d.full[id])
	case d.failing[id]:
		return name + " failed on its input"
	case c.Held.Count > 0 && processor != nil && processor.Checked.Sink != nil:
		return name + " waits for something outside the flow, such as a signal"
	case c.Held.Count > 0:
		return name + " has an incomplete bin"
	case group.Stateless != nil:
		return "the stateless " + d.Document.Describe(group.Stateless) + " did not finish"
	case isPort && (group.Concurrency != flow.Unbounded || group.OutboundPolicy == flow.BatchOutput):
		return name + " waits for its group to finish a batch"
	}
	return name + " leaves its input waiting"
}

func (d diagnosis) hasOutput(id string) bool {
	for range d.Document.Outgoing(id) {
		return true
	}
	return false
}
