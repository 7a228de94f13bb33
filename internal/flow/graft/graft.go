// Package graft takes parts out of flow documents and puts parts in. Its functions are pure:
// they start nothing, and know of no queue and no user.
//
// A file's ids are never trusted. What comes in gets a fresh id, or the id of the component
// that it matches inside the group it is put in, and its own id is only remembered as
// [flow.Meta.VersionedID].
package graft

import "runnel.example/runnel/internal/flow"

// Remove returns doc without some components, all that they hold, and the connections
// that lead to or from any of those. It passes over the root group and unknown ids.
func Remove(doc *flow.Document, ids ...string) *flow.Document {
	var gone []string
	for _, c := range closure(doc, ids) {
		id := c.Info().ID
		gone = append(gone, id)
		for connection := range doc.Incoming(id) {
			gone = append(gone, connection.ID)
		}
		for connection := range doc.Outgoing(id) {
			gone = append(gone, connection.ID)
		}
	}
	return doc.Without(gone...)
}

// closure returns some components and all that they hold, each group before its members.
func closure(doc *flow.Document, ids []string) (all []flow.Component) {
	seen := map[string]bool{doc.Root().ID: true}
	for _, id := range ids {
		c := doc.Get(id)
		if c == nil || seen[id] {
			continue
		}
		seen[id], all = true, append(all, c)
		for member := range doc.Descendants(id) {
			if !seen[member.Info().ID] {
				seen[member.Info().ID], all = true, append(all, member)
			}
		}
	}
	return all
}
