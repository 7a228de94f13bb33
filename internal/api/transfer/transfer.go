// Package transfer serves what moves parts of a flow about: snippets, copy and paste, download,
// upload and replacement under /nifi-api, and export, plan and apply under /runnel-api.
package transfer

import (
	"net/http"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

const (
	// maxWithFile is the largest request that holds a flow file as it is, and
	// maxWithText one that holds it quoted or in base 64.
	maxWithFile = flow.MaxBytes + 1<<20
	maxWithText = flow.MaxBytes * 3 / 2
)

type handlers struct {
	node         *node.Node
	snippets     *snippets
	replacements *resource.Requests[string]
}

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h := handlers{n, &snippets{}, resource.NewRequests[string](n, "replace request")}

	nifi := r.Under(resource.NiFi)
	rest.Post(nifi, "/snippets", "Select some components, to move, copy or delete them.", h.createSnippet).Replies(http.StatusCreated)
	rest.Put(nifi, "/snippets/{id}", "Move a snippet's components to another group.", h.moveSnippet)
	rest.Delete(nifi, "/snippets/{id}", "Delete a snippet's components.", h.deleteSnippet)

	groups := nifi.Under("/process-groups")
	rest.Post(groups, "/{id}/snippet-instance", "Add a copy of a snippet to a group.", h.copySnippet).Replies(http.StatusCreated)
	rest.Post(groups, "/{id}/copy", "Copy some members of a group.", h.copy)
	rest.Put(groups, "/{id}/paste", "Add copied components to a group.", h.paste).Limit(maxWithFile)
	withServices(rest.Raw(groups, http.MethodGet, "/{id}/download", "Download a group's flow definition.", h.download)).
		Query("includeComponentState", "Not supported.").Media("", "application/json")
	adding(rest.Post(groups, "/{id}/process-groups/upload",
		"Add a flow file as a new group. The form's fields are file, groupName, positionX, positionY and clientId.", h.upload)).
		Media("multipart/form-data", "")
	adding(rest.Post(groups, "/{id}/process-groups/import", "Add a flow definition as a new group.", h.importGroup))
	rest.Put(groups, "/{id}/flow-contents", "Replace a group's contents.", h.replaceNow).Limit(maxWithFile)
	rest.Post(groups, "/{id}/replace-requests", "Ask for a group's contents to be replaced.", h.startReplacement).Limit(maxWithFile)
	rest.Get(groups, "/replace-requests/{id}", "Get a replace request.", h.replacement(h.replacements.Get))
	rest.Delete(groups, "/replace-requests/{id}", "Cancel or forget a replace request.", h.replacement(h.replacements.Delete))

	runnel := r.Under(resource.Runnel)
	withServices(rest.Raw(runnel, http.MethodGet, "/process-groups/{id}/export", "Get a group as a flow file.", h.export)).
		Query("format", "yaml, the default, or json.").Media("", "application/yaml")
	rest.Post(runnel, "/plan", "Say what applying a flow file would do.", h.plan).Limit(maxWithText)
	rest.Post(runnel, "/apply", "Make a group equal to a flow file, while it runs.", h.apply).Limit(maxWithText)
}

// read parses a flow file. Call it before an edit, which it would hold up.
func (h handlers) read(name string, data []byte) (*flow.Document, error) {
	doc, err := flowio.Read(name, data, h.node.Catalog)
	return doc, refusal.Invalid.Wrap(err)
}

// allowAll returns a refusal unless the caller has a right to each of some components.
func allowAll(v resource.View, right func(id string) control.Access, ids ...string) error {
	for _, id := range ids {
		if err := v.Allow(right(id)); err != nil {
			return err
		}
	}
	return nil
}

// within returns a group's id and those of all that it holds.
func within(doc *flow.Document, groupID string) []string {
	ids := []string{groupID}
	for c := range doc.Descendants(groupID) {
		ids = append(ids, c.Info().ID)
	}
	return ids
}

func findGroup(s *control.Snapshot, id string) (*flow.Group, error) {
	return resource.Find[*flow.Group](s, flow.KindGroup, id)
}
