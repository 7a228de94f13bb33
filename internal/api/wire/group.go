package wire

// ProcessGroupEntity is a process group in its envelope.
type ProcessGroupEntity struct {
	Entity
	GroupCounts
	Bulletins        []BulletinEntity                 `json:"bulletins,omitzero"`
	Component        *ProcessGroup                    `json:"component,omitempty"`
	Status           *ProcessGroupStatus              `json:"status,omitempty"`
	ParameterContext *ParameterContextReferenceEntity `json:"parameterContext,omitempty"`
	// ProcessGroupUpdateStrategy, if ALL_DESCENDANTS, binds the request's parameter
	// context to every group within as well. The default is DIRECT_CHILDREN.
	ProcessGroupUpdateStrategy string `json:"processGroupUpdateStrategy,omitempty"`
	// VersionedFlowSnapshot is refused: a flow comes in by upload or import.
	VersionedFlowSnapshot *RefusedObject `json:"versionedFlowSnapshot,omitempty"`
}

// RefusedObject stands for an object that NiFi takes and Runnel does not.
type RefusedObject struct{}

// ProcessGroupsEntity is the groups in a group.
type ProcessGroupsEntity struct {
	ProcessGroups []*ProcessGroupEntity `json:"processGroups"`
}

// GroupCounts counts what a group holds: its own ports, and all else at any depth.
type GroupCounts struct {
	RunningCount                 int `json:"runningCount"`
	StoppedCount                 int `json:"stoppedCount"`
	InvalidCount                 int `json:"invalidCount"`
	DisabledCount                int `json:"disabledCount"`
	ActiveRemotePortCount        int `json:"activeRemotePortCount"`
	InactiveRemotePortCount      int `json:"inactiveRemotePortCount"`
	UpToDateCount                int `json:"upToDateCount"`
	LocallyModifiedCount         int `json:"locallyModifiedCount"`
	StaleCount                   int `json:"staleCount"`
	LocallyModifiedAndStaleCount int `json:"locallyModifiedAndStaleCount"`
	SyncFailureCount             int `json:"syncFailureCount"`
	LocalInputPortCount          int `json:"localInputPortCount"`
	LocalOutputPortCount         int `json:"localOutputPortCount"`
	PublicInputPortCount         int `json:"publicInputPortCount"`
	PublicOutputPortCount        int `json:"publicOutputPortCount"`
	InputPortCount               int `json:"inputPortCount"`
	OutputPortCount              int `json:"outputPortCount"`
}

// ProcessGroup is a group's settings. A request changes only the fields that it has.
type ProcessGroup struct {
	Component
	GroupCounts
	Name     *string `json:"name,omitempty"`
	Comments *string `json:"comments,omitempty"`
	// ParameterContext with no id takes the context away.
	ParameterContext                     *ParameterContextReferenceEntity `json:"parameterContext,omitempty"`
	FlowfileConcurrency                  *string                          `json:"flowfileConcurrency,omitempty"`
	FlowfileOutboundPolicy               *string                          `json:"flowfileOutboundPolicy,omitempty"`
	DefaultFlowFileExpiration            *string                          `json:"defaultFlowFileExpiration,omitempty"`
	DefaultBackPressureObjectThreshold   *int64                           `json:"defaultBackPressureObjectThreshold,omitempty"`
	DefaultBackPressureDataSizeThreshold *string                          `json:"defaultBackPressureDataSizeThreshold,omitempty"`
	LogFileSuffix                        *string                          `json:"logFileSuffix,omitempty"`
	ExecutionEngine                      *string                          `json:"executionEngine,omitempty"`
	MaxConcurrentTasks                   *int                             `json:"maxConcurrentTasks,omitempty"`
	StatelessFlowTimeout                 *string                          `json:"statelessFlowTimeout,omitempty"`
	StatelessGroupScheduledState         string                           `json:"statelessGroupScheduledState,omitempty"`
	// Contents is there only when the group has just been made.
	Contents *GroupContents `json:"contents,omitempty"`
	// VersionControlInformation is refused, since there are no registry clients.
	VersionControlInformation *RefusedObject `json:"versionControlInformation,omitempty"`
}

// GroupContents is a group's members, without envelopes.
type GroupContents struct {
	ProcessGroups       []*ProcessGroup       `json:"processGroups"`
	RemoteProcessGroups []*RemoteProcessGroup `json:"remoteProcessGroups"`
	Processors          []*Processor          `json:"processors"`
	InputPorts          []*Port               `json:"inputPorts"`
	OutputPorts         []*Port               `json:"outputPorts"`
	Connections         []*Connection         `json:"connections"`
	Labels              []*Label              `json:"labels"`
	Funnels             []*Component          `json:"funnels"`
	ControllerServices  []*ControllerService  `json:"controllerServices"`
}
