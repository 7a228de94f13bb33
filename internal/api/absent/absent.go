// Package absent answers for the parts of NiFi that Runnel does not have, as a standalone
// NiFi would that has none of them set up: lists are empty, ids are unknown, and making
// one is refused. It also has the routes by which a client learns what this node is.
//
// To build one of these features, take its entry out of features.go.
package absent

import (
	"maps"
	"net/http"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// feature is a part of NiFi, and the answers of its routes.
type feature struct {
	// name is plural, or has no plural.
	name  string
	lists []list
	// refusals is by routes, each on a line as "METHOD,METHOD /path".
	refusals map[string]answer
}

// list is a route that has nothing to list.
type list struct {
	path string
	// fields are empty arrays.
	fields []string
	// timed adds currentTime.
	timed bool
	more  map[string]any
}

// answer is why a call cannot be done.
type answer func(f feature, c call) error

// call has the value of the first variable in the path, if there is one.
type call struct {
	resource.View
	id string
}

func unsupported(f feature, _ call) error {
	return refusal.Conflict.Errorf("%s: not supported by this release of Runnel", f.name)
}

func unknown(noun string) answer {
	return func(_ feature, c call) error {
		return refusal.NotFound.Errorf("Unable to find %s with id '%s'.", noun, c.id)
	}
}

// saying is for a refusal whose words or status NiFi's clients rely on.
func saying(reason refusal.Reason, text string) answer {
	return func(f feature, c call) error { return reason.Errorf("%s (%w)", text, unsupported(f, c)) }
}

// of answers for a component of the flow, once it is found.
func of(kind flow.Kind, then answer) answer {
	return func(f feature, c call) error {
		if _, err := resource.Find[flow.Component](c.Snapshot, kind, c.id); err != nil {
			return err
		}
		return then(f, c)
	}
}

// Register adds the routes.
func Register(root *rest.Router, n *node.Node) {
	registerAbout(root, n)
	r := root.Under(resource.NiFi)
	for _, f := range features() {
		for _, l := range f.lists {
			l.register(r, n, f)
		}
		for routes, refuse := range f.refusals {
			for line := range strings.Lines(strings.TrimSpace(routes)) {
				methods, path, _ := strings.Cut(strings.TrimSpace(line), " ")
				for method := range strings.SplitSeq(methods, ",") {
					f.registerRefusal(r, n, method, path, refuse)
				}
			}
		}
	}
	rest.Get(r, "/versions/process-groups/{id}", "Say that a group is under no version control", func(c *rest.Call) (*wire.VersionControlInformationEntity, error) {
		v, g, err := resource.Read[*flow.Group](n, c, flow.KindGroup)
		if err != nil {
			return nil, err
		}
		return &wire.VersionControlInformationEntity{ProcessGroupRevision: v.WireRevision(g.ID)}, nil
	})
}

func (f feature) registerRefusal(r *rest.Router, n *node.Node, method, path string, refuse answer) {
	var route *rest.Route
	route = rest.Raw(r, method, path, f.name+": not supported", func(c *rest.Call) error {
		v, err := resource.Look(n, c)
		if err != nil {
			return err
		}
		asked := call{View: v}
		if len(route.Variables) > 0 {
			asked.id = c.Var(route.Variables[0])
		}
		return refuse(f, asked)
	}).Limit(maxIgnored)
}

// maxIgnored lets an upload of any size hear that it is not supported. None of it is read.
const maxIgnored = 1 << 62

func (l list) register(r *rest.Router, n *node.Node, f feature) {
	rest.Raw(r, http.MethodGet, l.path, f.name+": not supported, so the list is empty", func(c *rest.Call) error {
		_, err := resource.Look(n, c)
		if err == nil && strings.Contains(l.path, "{id}") {
			_, _, err = resource.Locate[*flow.Group](n, c, flow.KindGroup)
		}
		if err != nil {
			return err
		}
		reply := map[string]any{}
		maps.Copy(reply, l.more)
		for _, field := range l.fields {
			reply[field] = []struct{}{}
		}
		if l.timed {
			reply["currentTime"] = wire.Clock(time.Now())
		}
		return c.JSON(http.StatusOK, reply)
	}).Media("", "application/json")
}
