package wire

// PortEntity is an input or output port in its envelope.
type PortEntity struct {
	Entity
	Bulletins          []BulletinEntity `json:"bulletins,omitzero"`
	Component          *Port            `json:"component,omitempty"`
	Status             *PortStatus      `json:"status,omitempty"`
	PortType           string           `json:"portType,omitempty"`
	OperatePermissions *Permissions     `json:"operatePermissions,omitempty"`
	AllowRemoteAccess  bool             `json:"allowRemoteAccess,omitempty"`
}

// InputPortsEntity is the input ports of a group.
type InputPortsEntity struct {
	InputPorts []*PortEntity `json:"inputPorts"`
}

// OutputPortsEntity is the output ports of a group.
type OutputPortsEntity struct {
	OutputPorts []*PortEntity `json:"outputPorts"`
}

// Port is a way into or out of a group. A request changes only the fields that it has.
type Port struct {
	Component
	Name     *string `json:"name,omitempty"`
	Comments *string `json:"comments,omitempty"`
	// State is RUNNING, STOPPED or DISABLED.
	State                            string   `json:"state,omitempty"`
	Type                             string   `json:"type,omitempty"`
	ConcurrentlySchedulableTaskCount *int     `json:"concurrentlySchedulableTaskCount,omitempty"`
	AllowRemoteAccess                *bool    `json:"allowRemoteAccess,omitempty"`
	PortFunction                     *string  `json:"portFunction,omitempty"`
	ValidationErrors                 []string `json:"validationErrors,omitempty"`
}
