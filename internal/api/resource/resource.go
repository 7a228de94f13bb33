// Package resource is what the handlers of all resources share: finding a component,
// its envelope, revisions, and requests that are polled.
package resource

import (
	"context"
	"fmt"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// The prefixes of the two APIs.
const (
	NiFi   = "/nifi-api"
	Runnel = "/runnel-api"
)

// View is the flow at one moment, as one call sees it.
type View struct {
	*control.Snapshot
	Node *node.Node
	User string
	// Base is the URL by which the caller reaches the server, with no slash at its end.
	Base string
	// EditNumber is the number in the history of the edit that led to this view, if it changed anything.
	EditNumber uint64

	// claimed is what the edit that led to this view has claimed.
	claimed Claims
}

type baseKey struct{}

// WithBase notes the URL by which the caller of a request reaches the server.
func WithBase(ctx context.Context, url string) context.Context {
	return context.WithValue(ctx, baseKey{}, url)
}

// Base returns what [WithBase] noted.
func Base(ctx context.Context) string {
	base, _ := ctx.Value(baseKey{}).(string)
	return base
}

// Look returns a view of the flow as it is now. Every call starts with one, and so
// needs the right to see the flow at all.
func Look(n *node.Node, c *rest.Call) (View, error) {
	v := View{Snapshot: n.Control.Snapshot(), Node: n, User: c.User, Base: Base(c.Context())}
	return v, v.Allow(control.Flow.Read(""))
}

// At returns the same caller's view of another moment.
func (v View) At(s *control.Snapshot) View {
	v.Snapshot = s
	return v
}

// Allow returns a refusal unless the caller has a right.
func (v View) Allow(a control.Access) error { return v.Node.Control.Allow(v.Snapshot, v.User, a) }

// Allows reports whether the caller has a right.
func (v View) Allows(a control.Access) bool { return v.Node.Control.Allows(v.Snapshot, v.User, a) }

// Edit passes an edit of the caller's through the door, and returns the view after it.
func (v View) Edit(ctx context.Context, e control.Edit) (View, error) {
	e.User = v.User
	result, err := v.Node.Control.Edit(ctx, e)
	if err != nil {
		return v, err
	}
	v.claimed, v.EditNumber = e.Claims, result.Number
	return v.At(result.After), nil
}

// Operate is Edit for an operation.
func (v View) Operate(ctx context.Context, op control.Operation) (View, error) {
	op.User = v.User
	s, err := v.Node.Control.Operate(ctx, op)
	if err != nil {
		return v, err
	}
	if op.Claims != nil { // or else those of an edit in the same call still count
		v.claimed = op.Claims
	}
	return v.At(s), nil
}

// Find returns a component of a kind, or refuses with 404. "root" names the root group.
func Find[T flow.Component](s *control.Snapshot, kind flow.Kind, id string) (T, error) {
	if id == "root" && kind == flow.KindGroup {
		id = s.Document.Root().ID
	}
	c, ok := s.Document.Get(id).(T)
	if !ok || c.Kind() != kind {
		return *new(T), refusal.NotFound.Errorf("Unable to %s with id '%s'.", kinds[kind].missing, id)
	}
	return c, nil
}

// Read is Look and Find for the component that the path's {id} names, which the
// caller must have the right to read.
func Read[T flow.Component](n *node.Node, call *rest.Call, kind flow.Kind) (v View, c T, err error) {
	if v, c, err = Locate[T](n, call, kind); err == nil {
		err = v.Allow(control.Component.Read(c.Info().ID))
	}
	return v, c, err
}

// Locate is Read without the check, for a call that the door authorizes or that needs another right.
func Locate[T flow.Component](n *node.Node, call *rest.Call, kind flow.Kind) (v View, c T, err error) {
	if v, err = Look(n, call); err == nil {
		c, err = Find[T](v.Snapshot, kind, call.Var("id"))
	}
	return v, c, err
}

// kinds has the words by which NiFi's clients know that a component is missing, and
// each kind's place in the API.
var kinds = map[flow.Kind]struct{ missing, path string }{
	flow.KindGroup:            {"locate group", "process-groups"},
	flow.KindProcessor:        {"find processor", "processors"},
	flow.KindInputPort:        {"find port", "input-ports"},
	flow.KindOutputPort:       {"find port", "output-ports"},
	flow.KindFunnel:           {"find funnel", "funnels"},
	flow.KindLabel:            {"find label", "labels"},
	flow.KindConnection:       {"find connection", "connections"},
	flow.KindService:          {"locate controller service", "controller-services"},
	flow.KindRemoteGroup:      {"find remote process group", "remote-process-groups"},
	flow.KindParameterContext: {"find Parameter Context", "parameter-contexts"},
}

// Path is where the components of a kind are, below /nifi-api: "/processors".
func Path(kind flow.Kind) string { return "/" + kinds[kind].path }

// URI is the full URL of a path below /nifi-api.
func (v View) URI(format string, args ...any) string {
	return v.Base + NiFi + fmt.Sprintf(format, args...)
}

// Permissions says what the caller may do with a resource of a component.
func (v View) Permissions(r control.Resource, id string) *wire.Permissions {
	return &wire.Permissions{CanRead: v.Allows(r.Read(id)), CanWrite: v.Allows(r.Write(id))}
}

// Entity returns a component's envelope. Leave the component out of it unless Permissions.CanRead.
func (v View) Entity(c flow.Component) wire.Entity {
	id := c.Info().ID
	return wire.Entity{
		Revision: v.WireRevision(id), ID: id, URI: v.URI("%s/%s", Path(c.Kind()), id),
		Position: position(c), Permissions: v.Permissions(control.Component, id),
	}
}

// Component returns the fields that all components share.
func Component(c flow.Component) wire.Component {
	m := c.Info()
	return wire.Component{ID: m.ID, VersionedComponentID: m.VersionedID, ParentGroupID: m.GroupID, Position: position(c)}
}

func position(c flow.Component) *wire.Position {
	switch at := c.Info().Position; {
	case c.Kind() == flow.KindConnection || c.Kind() == flow.KindService || c.Kind() == flow.KindParameterContext:
		return nil
	case at == nil:
		return &wire.Position{}
	default:
		return &wire.Position{X: at.X, Y: at.Y}
	}
}

// Set changes a field if the request has a value for it.
func Set[T any](field, requested *T) {
	if requested != nil {
		*field = *requested
	}
}
