// Package history serves the record of who changed what, and undo, redo and restore.
package history

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/node"
)

type handlers struct{ node *node.Node }

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h := handlers{n}
	nifi := r.Under(resource.NiFi)
	rest.Get(nifi, "/flow/history", "Gives a page of the actions that users took.", h.actions).
		Query("offset", "How many actions to skip. Required.").
		Query("count", "How many actions to give, up to 10,000. Required.").
		Query("sortColumn", "timestamp (the default), sourceId, sourceName, sourceType, operation or userIdentity.").
		Query("sortOrder", "asc or desc (the default).").
		Query("startDate", "The earliest time, as MM/dd/yyyy HH:mm:ss in UTC.").
		Query("endDate", "The latest time, in the same form.").
		Query("userIdentity", "Only this user's actions.").
		Query("sourceId", "Only the actions on this component.")
	rest.Get(nifi, "/flow/history/{id}", "Gives one action.", h.action)
	rest.Get(nifi, "/flow/history/components/{id}", "Gives the latest values of a component's properties or parameters.", h.component)
	rest.Delete(nifi, "/controller/history", "Removes the history before a time, which can then no longer be undone.", h.purge).
		Query("endDate", "The time, as MM/dd/yyyy HH:mm:ss in UTC. Required.")

	own := r.Under(resource.Runnel)
	rest.Get(own, "/edits", "Lists edits, newest first, each with its first few changes.", h.edits).
		Query("before", "Only edits with a lower number.").
		Query("count", "How many to give: 50 by default, and at most 500.").
		Query("user", "Only this user's edits.").
		Query("sourceId", "Only the edits and operations with an action on this component.").
		Query("startDate", "The earliest time, in RFC 3339 or as MM/dd/yyyy HH:mm:ss in UTC.").
		Query("endDate", "The latest time, in the same form.")
	rest.Get(own, "/edits/{number}", "Gives an edit with all of its changes.", h.edit)
	rest.Get(own, "/undo", "Tells what the caller's undo and redo would do now.", h.undoState)
	rest.Post(own, "/undo", "Takes back the caller's latest edit, or a named one.", h.revert(false))
	rest.Post(own, "/redo", "Takes back the caller's latest undo, or a named one.", h.revert(true))
	rest.Post(own, "/restore", "Makes the flow, or a group, as it was at a time or after an edit.", h.restore)
}
