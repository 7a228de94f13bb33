package extension

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// routes serves one of the two kinds.
type routes struct {
	node          *node.Node
	kind          flow.Kind
	verifications *resource.Requests[verification]
}

// verification is what a request to verify has, and has found.
type verification struct {
	// properties are the draft's, masked.
	properties map[string]*string
	steps      []component.Step
}

// Register adds the routes that processors and controller services both have.
func Register(r *rest.Router, n *node.Node) {
	verifications := resource.NewRequests[verification](n, "verification request")
	for _, kind := range []flow.Kind{flow.KindProcessor, flow.KindService} {
		h, path, one := routes{n, kind, verifications}, resource.Path(kind)+"/{id}", "a "+string(kind)
		rest.Post(r.Under(resource.Runnel+path), "/state/removals", "Remove one key from the state of "+one+" that is not running", h.removeStateKey)
		r := r.Under(resource.NiFi + path)
		rest.Get(r, "/descriptors", "Describe a property of "+one, h.descriptor).
			Query("propertyName", "The name of the property, which need not be set.").
			Query("sensitive", "Whether a new dynamic property is to be sensitive.")
		rest.Get(r, "/state", "List the state of "+one, h.state)
		rest.Post(r, "/state/clear-requests", "Clear the state of "+one+" that is not running", h.clearState)
		rest.Post(r, "/config/analysis", "List the attributes that a draft configuration of "+one+" refers to", h.analyze)
		rest.Post(r, "/config/verification-requests", "Verify a draft configuration of "+one, h.verify)
		rest.Get(r, "/config/verification-requests/{requestId}", "Get a verification of "+one, h.polled(verifications.Get))
		rest.Delete(r, "/config/verification-requests/{requestId}", "Cancel and forget a verification of "+one, h.polled(verifications.Delete))
	}
}

func (h routes) descriptor(call *rest.Call) (*wire.PropertyDescriptorEntity, error) {
	v, c, err := resource.Read[flow.Configurable](h.node, call, h.kind)
	if err != nil {
		return nil, err
	}
	name := call.Query("propertyName")
	if name == "" {
		return nil, refusal.Invalid.Errorf("the request needs a propertyName")
	}
	config := configurationOf(v.Snapshot, c)
	d := config.descriptor(v, name)
	if d.Dynamic && config.takesSensitiveDynamic() && call.Bool("sensitive", false) {
		d.Sensitive = true
	}
	return &wire.PropertyDescriptorEntity{PropertyDescriptor: d}, nil
}

// AtRest refuses unless a processor has stopped, or a service is disabled. act is
// what was to be done to it, as in "deleted".
func AtRest(v resource.View, c flow.Configurable, act string) error {
	if s, ok := c.(*flow.Service); ok {
		if state := v.Node.Engine.ServiceState(s); state != engine.ServiceDisabled {
			return refusal.Conflict.Errorf("%s cannot be %s because it is not disabled: it is %s", v.Document.Describe(c), act, state)
		}
	} else if flow.StateOf(c) == flow.Running || v.Node.Engine.Condition(c.Info().ID).Phase != engine.Stopped {
		return refusal.Conflict.Errorf("%s cannot be %s because it is not stopped", v.Document.Describe(c), act)
	}
	return nil
}
