package components

import (
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/secret"
)

// registerRemoteGroups lets users see and delete the remote groups of a flow that they imported.
func registerRemoteGroups(r *rest.Router, n *node.Node) {
	f := family[*flow.RemoteGroup, wire.RemoteProcessGroupEntity]{n: n, kind: flow.KindRemoteGroup, noun: "a remote process group", show: showRemoteGroup}
	f.registerReadAndDelete(r)
	rest.Get(r, "/process-groups/{id}/remote-process-groups", "List a group's remote process groups.", func(call *rest.Call) (wire.RemoteProcessGroupsEntity, error) {
		list, err := f.list(call, false)
		return wire.RemoteProcessGroupsEntity{RemoteProcessGroups: list}, err
	})
}

func showRemoteGroup(v resource.View, g *flow.RemoteGroup, d detail) *wire.RemoteProcessGroupEntity {
	described := describeRemoteGroup(v, g)
	e := &wire.RemoteProcessGroupEntity{
		Entity: envelope(v, g, d), OperatePermissions: v.OperatePermissions(g.ID),
		InputPortCount: described.InputPortCount, OutputPortCount: described.OutputPortCount,
	}
	if e.Permissions.CanRead {
		e.Component, e.Bulletins = described, bulletins(v, g, d)
	}
	return e
}

func describeRemoteGroup(v resource.View, g *flow.RemoteGroup) *wire.RemoteProcessGroup {
	first, _, _ := strings.Cut(g.TargetURIs, ",")
	out := &wire.RemoteProcessGroup{
		Component: resource.Component(g), Name: g.Name, Comments: g.Comments, TargetURI: first, TargetURIs: g.TargetURIs,
		CommunicationsTimeout: g.Timeout, YieldDuration: g.Yield, TransportProtocol: g.Transport, LocalNetworkInterface: g.NetworkInterface,
		ProxyHost: g.ProxyHost, ProxyPort: g.ProxyPort, ProxyUser: g.ProxyUser, ValidationErrors: problemsOf(v, g),
		Contents: wire.RemoteProcessGroupContents{InputPorts: []wire.RemoteProcessGroupPort{}, OutputPorts: []wire.RemoteProcessGroupPort{}},
	}
	if g.ProxyPassword.IsSet() {
		out.ProxyPassword = secret.Mask
	}
	for p := range flow.In[*flow.RemotePort](v.Document, g.ID) {
		port := wire.RemoteProcessGroupPort{
			ID: p.ID, TargetID: p.TargetID, VersionedComponentID: p.VersionedID, GroupID: g.ID, Name: p.Name, Comments: p.Comments,
			ConcurrentlySchedulableTaskCount: p.ConcurrentTasks, UseCompression: p.Compress, Connected: connected(v.Document, p),
			BatchSettings: wire.RemoteBatchSettings{Count: p.BatchCount, Size: p.BatchSize, Duration: p.BatchDuration},
		}
		ports, inactive := &out.Contents.InputPorts, &out.InactiveRemoteInputPortCount
		if p.Output {
			ports, inactive = &out.Contents.OutputPorts, &out.InactiveRemoteOutputPortCount
		}
		if *ports = append(*ports, port); port.Connected {
			*inactive++
		}
	}
	out.InputPortCount, out.OutputPortCount = len(out.Contents.InputPorts), len(out.Contents.OutputPorts)
	return out
}

func connected(doc *flow.Document, p *flow.RemotePort) bool {
	connections := doc.Incoming(p.ID)
	if p.Output {
		connections = doc.Outgoing(p.ID)
	}
	for range connections {
		return true
	}
	return false
}
