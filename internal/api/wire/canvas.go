package wire

// ProcessGroupFlowEntity is a ProcessGroupFlow with its group's revision.
type ProcessGroupFlowEntity struct {
	Revision         *Revision        `json:"revision"`
	Permissions      *Permissions     `json:"permissions"`
	ProcessGroupFlow ProcessGroupFlow `json:"processGroupFlow"`
}

// ProcessGroupFlow is what the canvas shows of one group.
type ProcessGroupFlow struct {
	ID               string                           `json:"id"`
	URI              string                           `json:"uri"`
	ParentGroupID    string                           `json:"parentGroupId,omitempty"`
	ParameterContext *ParameterContextReferenceEntity `json:"parameterContext,omitempty"`
	Breadcrumb       *FlowBreadcrumbEntity            `json:"breadcrumb"`
	Flow             *Flow                            `json:"flow"`
	LastRefreshed    string                           `json:"lastRefreshed"`
}

// Flow is some components of a group, in their envelopes.
type Flow struct {
	ProcessGroups       []*ProcessGroupEntity       `json:"processGroups"`
	RemoteProcessGroups []*RemoteProcessGroupEntity `json:"remoteProcessGroups"`
	Processors          []*ProcessorEntity          `json:"processors"`
	InputPorts          []*PortEntity               `json:"inputPorts"`
	OutputPorts         []*PortEntity               `json:"outputPorts"`
	Connections         []*ConnectionEntity         `json:"connections"`
	Labels              []*LabelEntity              `json:"labels"`
	Funnels             []*FunnelEntity             `json:"funnels"`
}

// FlowBreadcrumbEntity is a group, and the way from it up to the root.
type FlowBreadcrumbEntity struct {
	ID               string                `json:"id"`
	Permissions      *Permissions          `json:"permissions"`
	Breadcrumb       *FlowBreadcrumb       `json:"breadcrumb,omitempty"`
	ParentBreadcrumb *FlowBreadcrumbEntity `json:"parentBreadcrumb,omitempty"`
}

// FlowBreadcrumb names a group.
type FlowBreadcrumb struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// ScheduleComponentsEntity starts, stops, enables or disables what a group holds.
type ScheduleComponentsEntity struct {
	ID string `json:"id"`
	// State is RUNNING, STOPPED, ENABLED or DISABLED.
	State string `json:"state"`
	// Components has the revisions of those that are meant, by id. Without it, all that can be are.
	Components map[string]*Revision `json:"components,omitzero"`
}
