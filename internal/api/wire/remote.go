package wire

// RemoteProcessGroupEntity is a remote process group in its envelope.
type RemoteProcessGroupEntity struct {
	Entity
	Bulletins          []BulletinEntity    `json:"bulletins,omitzero"`
	Component          *RemoteProcessGroup `json:"component,omitempty"`
	InputPortCount     int                 `json:"inputPortCount"`
	OutputPortCount    int                 `json:"outputPortCount"`
	OperatePermissions *Permissions        `json:"operatePermissions,omitempty"`
}

// RemoteProcessGroupsEntity is the remote process groups of a group.
type RemoteProcessGroupsEntity struct {
	RemoteProcessGroups []*RemoteProcessGroupEntity `json:"remoteProcessGroups"`
}

// RemoteProcessGroup is another instance, as an imported flow describes it. It never transmits.
type RemoteProcessGroup struct {
	Component
	Name                          string                     `json:"name"`
	Comments                      string                     `json:"comments"`
	TargetURI                     string                     `json:"targetUri"`
	TargetURIs                    string                     `json:"targetUris"`
	CommunicationsTimeout         string                     `json:"communicationsTimeout"`
	YieldDuration                 string                     `json:"yieldDuration"`
	TransportProtocol             string                     `json:"transportProtocol"`
	LocalNetworkInterface         string                     `json:"localNetworkInterface,omitempty"`
	ProxyHost                     string                     `json:"proxyHost,omitempty"`
	ProxyPort                     int                        `json:"proxyPort,omitempty"`
	ProxyUser                     string                     `json:"proxyUser,omitempty"`
	ProxyPassword                 string                     `json:"proxyPassword,omitempty"`
	ValidationErrors              []string                   `json:"validationErrors,omitempty"`
	Transmitting                  bool                       `json:"transmitting"`
	InputPortCount                int                        `json:"inputPortCount"`
	OutputPortCount               int                        `json:"outputPortCount"`
	ActiveRemoteInputPortCount    int                        `json:"activeRemoteInputPortCount"`
	InactiveRemoteInputPortCount  int                        `json:"inactiveRemoteInputPortCount"`
	ActiveRemoteOutputPortCount   int                        `json:"activeRemoteOutputPortCount"`
	InactiveRemoteOutputPortCount int                        `json:"inactiveRemoteOutputPortCount"`
	Contents                      RemoteProcessGroupContents `json:"contents"`
}

// RemoteProcessGroupContents is the ports of a remote process group.
type RemoteProcessGroupContents struct {
	InputPorts  []RemoteProcessGroupPort `json:"inputPorts"`
	OutputPorts []RemoteProcessGroupPort `json:"outputPorts"`
}

// RemoteProcessGroupPort is a port of another instance.
type RemoteProcessGroupPort struct {
	ID                               string              `json:"id"`
	TargetID                         string              `json:"targetId,omitempty"`
	VersionedComponentID             string              `json:"versionedComponentId,omitempty"`
	GroupID                          string              `json:"groupId"`
	Name                             string              `json:"name"`
	Comments                         string              `json:"comments,omitempty"`
	ConcurrentlySchedulableTaskCount int                 `json:"concurrentlySchedulableTaskCount"`
	Transmitting                     bool                `json:"transmitting"`
	UseCompression                   bool                `json:"useCompression"`
	Exists                           bool                `json:"exists"`
	TargetRunning                    bool                `json:"targetRunning"`
	Connected                        bool                `json:"connected"`
	BatchSettings                    RemoteBatchSettings `json:"batchSettings"`
}

// RemoteBatchSettings limits one transaction of a remote port.
type RemoteBatchSettings struct {
	Count    int    `json:"count,omitempty"`
	Size     string `json:"size,omitempty"`
	Duration string `json:"duration,omitempty"`
}
