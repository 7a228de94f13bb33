// Package api gathers the routes of the REST API. Each package below it serves some
// resources, and only translates: between wire types and calls on the node.
package api

import (
	"net/http"
	"strings"

	"runnel.example/runnel/internal/api/arrange"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/data"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/forms"
	"runnel.example/runnel/internal/api/history"
	"runnel.example/runnel/internal/api/live"
	"runnel.example/runnel/internal/api/parameters"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/transfer"
	"runnel.example/runnel/internal/api/types"
	"runnel.example/runnel/internal/node"
)

// Register adds the routes that reach the flow.
func Register(r *rest.Router, n *node.Node) {
	for _, register := range []func(*rest.Router, *node.Node){
		components.Register,
		data.Register,
		extension.Register,
		forms.Register,
		services.Register,
		status.Register,
		transfer.Register,
		types.Register,
		parameters.Routes(components.GroupEntity),
		history.Register,
		live.Register,
		arrange.Register,
	} {
		register(r, n)
	}
	// NiFi's clients count on its leniency, and Runnel's own have no need of it.
	for _, route := range r.Routes() {
		if route.Method != http.MethodGet && strings.HasPrefix(route.Path, resource.Runnel) {
			route.Strict()
		}
	}
}
