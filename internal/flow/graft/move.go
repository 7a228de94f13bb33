package graft

import (
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Move returns doc with some members of one group in another group. They keep their ids, and so
// their queues and state. It refuses to cut a connection, or to take a component out of reach of
// a service that it uses.
func Move(doc *flow.Document, ids []string, toGroupID string, catalog flow.Catalog) (*flow.Document, error) {
	if err := CheckDetached(doc, ids); err != nil {
		return nil, err
	}
	return relocate(doc, ids, toGroupID, catalog)
}

// relocate is Move with no regard for connections.
func relocate(doc *flow.Document, ids []string, toGroupID string, catalog flow.Catalog) (*flow.Document, error) {
	if doc.Group(toGroupID) == nil {
		return nil, noGroup(toGroupID)
	}
	ports := namesIn(doc, toGroupID)
	var moved []flow.Component
	for _, id := range ids {
		c := doc.Get(id)
		switch _, isPort := c.(*flow.Port); {
		case c == nil || c.Info().GroupID == toGroupID:
			continue
		case doc.Within(toGroupID, id):
			return nil, refusal.Conflict.Errorf("%s cannot be moved into itself", doc.Describe(c))
		case isPort && ports[named{c.Kind(), c.Info().Name}]:
			return nil, refusal.Conflict.Errorf("%s cannot be moved, since that group has an %s of the same name", doc.Describe(c), c.Kind())
		}
		c = flow.Copy(c)
		c.Info().GroupID = toGroupID
		moved = append(moved, c)
	}
	next, before := doc.With(moved...), usesIn(doc, catalog)
	for _, c := range closure(doc, ids) {
		for _, s := range before.services(c) {
			if !next.Within(next.Get(c.Info().ID).Info().GroupID, next.Get(s.ID).Info().GroupID) {
				return nil, refusal.Conflict.Errorf("%s cannot be moved, since it uses %s, which that group cannot see", doc.Describe(c), doc.Describe(s))
			}
		}
	}
	return next, nil
}

// CheckDetached refuses a selection that has a connection and not both its ends, or the reverse.
func CheckDetached(doc *flow.Document, ids []string) error {
	selected := closure(doc, ids)
	inside := idsOf(selected)
	for _, c := range selected {
		connections := ConnectionsOf(doc, c.Info().ID)
		if connection, ok := c.(*flow.Connection); ok {
			connections = append(connections, connection)
		}
		for _, connection := range connections {
			if !inside[connection.ID] || !inside[connection.SourceID] || !inside[connection.DestinationID] {
				return refusal.Conflict.Errorf("%s and both its ends must be selected together, or none of them", doc.Describe(connection))
			}
		}
	}
	return nil
}

func idsOf(components []flow.Component) map[string]bool {
	ids := make(map[string]bool, len(components))
	for _, c := range components {
		ids[c.Info().ID] = true
	}
	return ids
}

type named struct {
	kind flow.Kind
	name string
}

func namesIn(doc *flow.Document, groupID string) map[named]bool {
	names := map[named]bool{}
	for c := range doc.Members(groupID) {
		names[named{c.Kind(), c.Info().Name}] = true
	}
	return names
}

func noGroup(id string) error { return refusal.NotFound.Errorf("there is no group with the id %s", id) }
