package wire

// ProcessorEntity is a processor in its envelope.
type ProcessorEntity struct {
	Entity
	Bulletins          []BulletinEntity `json:"bulletins,omitzero"`
	Component          *Processor       `json:"component,omitempty"`
	InputRequirement   string           `json:"inputRequirement,omitempty"`
	PhysicalState      string           `json:"physicalState,omitempty"`
	Status             *ProcessorStatus `json:"status,omitempty"`
	OperatePermissions *Permissions     `json:"operatePermissions,omitempty"`
}

// ProcessorsEntity is the processors of a group.
type ProcessorsEntity struct {
	Processors []*ProcessorEntity `json:"processors"`
}

// Processor is a configured processor.
type Processor struct {
	Component
	Name   *string `json:"name,omitempty"`
	Type   string  `json:"type,omitempty"`
	Bundle *Bundle `json:"bundle,omitempty"`
	// State is RUNNING, STOPPED, DISABLED or RUN_ONCE. PhysicalState can also be STARTING or STOPPING.
	State                              string                  `json:"state,omitempty"`
	PhysicalState                      string                  `json:"physicalState,omitempty"`
	Style                              map[string]string       `json:"style,omitzero"`
	Relationships                      []ProcessorRelationship `json:"relationships,omitzero"`
	SupportsParallelProcessing         bool                    `json:"supportsParallelProcessing"`
	SupportsBatching                   bool                    `json:"supportsBatching"`
	SupportsSensitiveDynamicProperties bool                    `json:"supportsSensitiveDynamicProperties"`
	SupportsBacklogReporting           bool                    `json:"supportsBacklogReporting"`
	PersistsState                      bool                    `json:"persistsState"`
	Restricted                         bool                    `json:"restricted"`
	Deprecated                         bool                    `json:"deprecated"`
	ExecutionNodeRestricted            bool                    `json:"executionNodeRestricted"`
	MultipleVersionsAvailable          bool                    `json:"multipleVersionsAvailable"`
	InputRequirement                   string                  `json:"inputRequirement,omitempty"`
	Config                             *ProcessorConfig        `json:"config,omitempty"`
	ValidationErrors                   []string                `json:"validationErrors,omitempty"`
	ValidationStatus                   string                  `json:"validationStatus,omitempty"`
	ExtensionMissing                   bool                    `json:"extensionMissing"`
}

// ProcessorRelationship is a way out of a processor.
type ProcessorRelationship struct {
	Name          string `json:"name"`
	Description   string `json:"description"`
	AutoTerminate bool   `json:"autoTerminate"`
	Retry         bool   `json:"retry"`
}

// ProcessorConfig is a processor's properties and scheduling. A request changes only the fields that it has.
type ProcessorConfig struct {
	// Properties changes those that it names. Null removes one.
	Properties                       map[string]*string            `json:"properties,omitzero"`
	Descriptors                      map[string]PropertyDescriptor `json:"descriptors,omitzero"`
	SensitiveDynamicPropertyNames    []string                      `json:"sensitiveDynamicPropertyNames,omitempty"`
	SchedulingPeriod                 *string                       `json:"schedulingPeriod,omitempty"`
	SchedulingStrategy               *string                       `json:"schedulingStrategy,omitempty"`
	ExecutionNode                    *string                       `json:"executionNode,omitempty"`
	PenaltyDuration                  *string                       `json:"penaltyDuration,omitempty"`
	YieldDuration                    *string                       `json:"yieldDuration,omitempty"`
	BulletinLevel                    *string                       `json:"bulletinLevel,omitempty"`
	RunDurationMillis                *int64                        `json:"runDurationMillis,omitempty"`
	ConcurrentlySchedulableTaskCount *int                          `json:"concurrentlySchedulableTaskCount,omitempty"`
	AutoTerminatedRelationships      []string                      `json:"autoTerminatedRelationships,omitzero"`
	Comments                         *string                       `json:"comments,omitempty"`
	AnnotationData                   *string                       `json:"annotationData,omitempty"`
	LossTolerant                     bool                          `json:"lossTolerant"`
	// The defaults are by scheduling strategy.
	DefaultConcurrentTasks  map[string]string `json:"defaultConcurrentTasks,omitempty"`
	DefaultSchedulingPeriod map[string]string `json:"defaultSchedulingPeriod,omitempty"`
	RetryCount              *int              `json:"retryCount,omitempty"`
	RetriedRelationships    []string          `json:"retriedRelationships,omitzero"`
	BackoffMechanism        *string           `json:"backoffMechanism,omitempty"`
	MaxBackoffPeriod        *string           `json:"maxBackoffPeriod,omitempty"`
}

// RunStatusDetailsRequest asks how some processors are doing.
type RunStatusDetailsRequest struct {
	ProcessorIDs []string `json:"processorIds"`
}

// ProcessorsRunStatusDetailsEntity answers a RunStatusDetailsRequest.
type ProcessorsRunStatusDetailsEntity struct {
	RunStatusDetails []ProcessorRunStatusDetailsEntity `json:"runStatusDetails"`
}

// ProcessorRunStatusDetailsEntity is a ProcessorRunStatusDetails in its envelope.
type ProcessorRunStatusDetailsEntity struct {
	Revision         *Revision                 `json:"revision"`
	Permissions      *Permissions              `json:"permissions"`
	RunStatusDetails ProcessorRunStatusDetails `json:"runStatusDetails"`
}

// ProcessorRunStatusDetails says whether a processor runs, and why it cannot.
type ProcessorRunStatusDetails struct {
	ID                string   `json:"id"`
	Name              string   `json:"name,omitempty"`
	RunStatus         string   `json:"runStatus"`
	ValidationErrors  []string `json:"validationErrors,omitzero"`
	ActiveThreadCount int      `json:"activeThreadCount"`
}
