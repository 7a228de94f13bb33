package flow

import "runnel.example/runnel/internal/secret"

// RemoteGroup is another instance, reached by Site-to-Site. Its members are its RemotePorts.
type RemoteGroup struct {
	Meta
	// TargetURIs is separated by commas.
	TargetURIs       string `key:"url" nifi:"targetUris"`
	Transport        string `key:"transport" nifi:"transportProtocol"`
	Timeout          string `key:"timeout" nifi:"communicationsTimeout"`
	Yield            string `key:"yield" nifi:"yieldDuration"`
	NetworkInterface string `key:"networkInterface" nifi:"localNetworkInterface,omitempty"`
	ProxyHost        string `key:"proxyHost" nifi:"proxyHost,omitempty"`
	ProxyPort        int    `key:"proxyPort" nifi:"proxyPort,omitempty"`
	ProxyUser        string `key:"proxyUser" nifi:"proxyUser,omitempty"`
	// ProxyPassword is read but never written.
	ProxyPassword secret.Value `key:"proxyPassword" nifi:"proxyPassword" json:"-"`
}

// NewRemoteGroup returns a remote group with NiFi's defaults.
func NewRemoteGroup() *RemoteGroup {
	return &RemoteGroup{Transport: "RAW", Timeout: "30 sec", Yield: "10 sec"}
}

// Kind returns KindRemoteGroup.
func (*RemoteGroup) Kind() Kind { return KindRemoteGroup }

// RemotePort is a port of a RemoteGroup, whose id is its GroupID.
type RemotePort struct {
	Meta
	Output bool
	// TargetID is the port's id in the other instance.
	TargetID        string `key:"targetId" nifi:"targetId,omitempty"`
	ConcurrentTasks int    `key:"concurrentTasks" nifi:"concurrentlySchedulableTaskCount"`
	Compress        bool   `key:"compress" nifi:"useCompression"`
	State           State  `key:"state" nifi:"scheduledState"`
	Batch
}

// Batch limits one Site-to-Site transaction. Zero values set no limit.
type Batch struct {
	BatchCount    int    `key:"batchCount" nifi:"batchSize/count,omitempty"`
	BatchSize     string `key:"batchSize" nifi:"batchSize/size,omitempty"`
	BatchDuration string `key:"batchDuration" nifi:"batchSize/duration,omitempty"`
}

// NewRemotePort returns a remote port with NiFi's defaults.
func NewRemotePort(output bool) *RemotePort {
	return &RemotePort{Output: output, ConcurrentTasks: 1, State: Enabled}
}

// Kind returns KindRemoteInputPort or KindRemoteOutputPort.
func (p *RemotePort) Kind() Kind {
	if p.Output {
		return KindRemoteOutputPort
	}
	return KindRemoteInputPort
}
