package control

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/flow"
)

// Action is one thing that was done to one component. It holds no secret.
type Action struct {
	// User comes first, for [ownedBy].
	User string    `json:"user"`
	ID   uint64    `json:"id"`
	Time time.Time `json:"time"`
	// Operation is NiFi's word, such as "Add" or "Start", or the name of an [Operation].
	Operation string `json:"operation"`
	// Source has no kind if the action was on the node as a whole.
	Source Party `json:"source"`
	// Type is that of a processor or a service, or the address of a remote group.
	Type string `json:"type,omitempty"`

	// Field is what Configure changed.
	Field *flow.FieldChange `json:"field,omitempty"`
	// From and To are the groups of a Move, or the ends that Connect and Disconnect join.
	From          *Party   `json:"from,omitempty"`
	To            *Party   `json:"to,omitempty"`
	Relationships []string `json:"relationships,omitempty"`
	// End is the time up to which a Purge removed the history.
	End time.Time `json:"end,omitzero"`
}

// Party is a component as it was called at the time of an action.
type Party struct {
	ID   string    `json:"id"`
	Kind flow.Kind `json:"kind,omitempty"`
	Name string    `json:"name,omitempty"`
}

// The operations that have details.
const (
	Configure  = "Configure"
	Connect    = "Connect"
	Disconnect = "Disconnect"
	Move       = "Move"
)

// maxActionValue is how many bytes of a value an action keeps. The entry has all of it.
const maxActionValue = 5000

// unaudited are the fields that make no Configure action: they have one of their own, or only place a component.
var unaudited = []string{"state", "group", "from", "to", "relationships", "position", "bends", "zIndex", "labelIndex", "width", "height"}

func partyOf(doc *flow.Document, id string) *Party {
	switch c := doc.Get(id).(type) {
	case nil:
		return &Party{ID: id}
	case *flow.Connection:
		return &Party{id, c.Kind(), cmp.Or(c.Name, strings.Join(c.Relationships, ", "))}
	default:
		return &Party{id, c.Kind(), c.Info().Name}
	}
}

func actionOn(doc *flow.Document, id, operation string) Action {
	a := Action{Operation: operation, Source: *partyOf(doc, id)}
	switch c := doc.Get(id).(type) {
	case flow.Configurable:
		a.Type = c.Config().Type
	case *flow.RemoteGroup:
		a.Type = c.TargetURIs
	case *flow.Connection:
		if operation == Connect || operation == Disconnect {
			a.From, a.To, a.Relationships = partyOf(doc, c.SourceID), partyOf(doc, c.DestinationID), c.Relationships
		}
	}
	return a
}

// appendActions adds what an edit did to one component.
func appendActions(actions []Action, before, after *flow.Document, id string, catalog flow.Catalog) []Action {
	was, is := before.Get(id), after.Get(id)
	old, wasConnection := was.(*flow.Connection)
	now, isConnection := is.(*flow.Connection)
	switch {
	case was == nil && isConnection:
		return append(actions, actionOn(after, id, Connect))
	case was == nil:
		return append(actions, actionOn(after, id, "Add"))
	case is == nil && wasConnection:
		return append(actions, actionOn(before, id, Disconnect))
	case is == nil:
		return append(actions, actionOn(before, id, "Remove"))
	case wasConnection && isConnection && (newEnds(was, is) != nil || !slices.Equal(old.Relationships, now.Relationships)):
		actions = append(actions, actionOn(before, id, Disconnect), actionOn(after, id, Connect))
	}
	if was.Info().GroupID != is.Info().GroupID {
		a := actionOn(after, id, Move)
		a.From, a.To = partyOf(before, was.Info().GroupID), partyOf(after, is.Info().GroupID)
		actions = append(actions, a)
	}
	// Starting or dragging thousands of components should not compare their fields one by one.
	if !flow.EqualButForState(unplaced(was), unplaced(is)) {
		fields, _ := flow.DiffOne(before, after, id, catalog)
		for _, f := range fields {
			if !slices.Contains(unaudited, f.Field) {
				a := actionOn(after, id, Configure)
				a.Field = &flow.FieldChange{Field: f.Field, Before: shortened(f.Before), After: shortened(f.After)}
				actions = append(actions, a)
			}
		}
	}
	if flow.StateOf(was) != flow.StateOf(is) {
		actions = append(actions, actionOn(after, id, transition(was, is)))
	}
	return actions
}

func transition(was, is flow.Component) string {
	switch to := flow.StateOf(is); {
	case to == flow.Disabled:
		return "Disable"
	case to == flow.Running && is.Kind() != flow.KindService:
		return "Start"
	case flow.StateOf(was) == flow.Running && is.Kind() != flow.KindService:
		return "Stop"
	}
	return "Enable"
}

func shortened(value *string) *string {
	if value == nil || len(*value) <= maxActionValue {
		return value
	}
	return new(strings.ToValidUTF8((*value)[:maxActionValue], "") + "…")
}

// unplaced returns a component without where it is drawn.
func unplaced(c flow.Component) flow.Component {
	c = flow.Copy(c)
	c.Info().Position = nil
	switch c := c.(type) {
	case *flow.Connection:
		c.Bends, c.LabelIndex, c.ZIndex = nil, 0, 0
	case *flow.Label:
		c.ZIndex = 0
	}
	return c
}
