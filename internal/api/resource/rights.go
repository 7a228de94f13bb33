package resource

import (
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// Write is Locate for a call that needs the right to change the component. It asks before
// the door does, since a refusal that came sooner would tell of the component, and an
// edit that changes nothing needs no right there.
func Write[T flow.Component](n *node.Node, call *rest.Call, kind flow.Kind) (v View, c T, err error) {
	if v, c, err = Locate[T](n, call, kind); err == nil {
		err = v.Allow(control.Component.Write(c.Info().ID))
	}
	return v, c, err
}

// ToOperate is the right to ask for before a start or a stop: whoever may change a component may also run it.
func (v View) ToOperate(id string) control.Access {
	if write := control.Component.Write(id); v.Allows(write) {
		return write
	}
	return control.Running.Write(id)
}

// OperatePermissions says whether the caller may start and stop a component.
func (v View) OperatePermissions(id string) *wire.Permissions {
	return &wire.Permissions{CanRead: v.Allows(control.Running.Read(id)), CanWrite: v.Allows(v.ToOperate(id))}
}

// NameOf is for messages. It gives only the id of what the caller cannot read.
func (v View) NameOf(c flow.Component) string {
	if id := c.Info().ID; !v.Allows(control.Component.Read(id)) {
		return string(c.Kind()) + " " + id
	}
	return v.Document.Describe(c)
}
