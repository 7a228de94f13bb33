package wire

// PropertyDescriptorEntity wraps a descriptor.
type PropertyDescriptorEntity struct {
	PropertyDescriptor PropertyDescriptor `json:"propertyDescriptor"`
}

// PropertyDescriptor says what one property of a processor or a service takes.
type PropertyDescriptor struct {
	Name         string  `json:"name"`
	DisplayName  string  `json:"displayName"`
	Description  string  `json:"description"`
	DefaultValue *string `json:"defaultValue,omitempty"`
	// AllowableValues is empty, and not absent, for a service property with no service to choose.
	AllowableValues                   []AllowableValueEntity `json:"allowableValues,omitzero"`
	Required                          bool                   `json:"required"`
	Sensitive                         bool                   `json:"sensitive"`
	Dynamic                           bool                   `json:"dynamic"`
	SupportsEl                        bool                   `json:"supportsEl"`
	ExpressionLanguageScope           string                 `json:"expressionLanguageScope"`
	IdentifiesControllerService       string                 `json:"identifiesControllerService,omitempty"`
	IdentifiesControllerServiceBundle *Bundle                `json:"identifiesControllerServiceBundle,omitempty"`
	Dependencies                      []PropertyDependency   `json:"dependencies"`
}

// AllowableValueEntity wraps a choice. A service that the caller cannot read is named by its id.
type AllowableValueEntity struct {
	AllowableValue AllowableValue `json:"allowableValue"`
	CanRead        bool           `json:"canRead"`
}

// AllowableValue is one choice for a property.
type AllowableValue struct {
	DisplayName string `json:"displayName"`
	Value       string `json:"value"`
	Description string `json:"description,omitempty"`
}

// PropertyDependency makes a property count only while another is set, or has one of some values.
type PropertyDependency struct {
	PropertyName    string   `json:"propertyName"`
	DependentValues []string `json:"dependentValues,omitempty"`
}

// AffectedComponentEntity wraps a processor or a service that a change reaches.
type AffectedComponentEntity struct {
	Entity
	Bulletins     []BulletinEntity   `json:"bulletins,omitzero"`
	Component     *AffectedComponent `json:"component,omitempty"`
	ProcessGroup  *ProcessGroupName  `json:"processGroup,omitempty"`
	ReferenceType string             `json:"referenceType,omitempty"`
}

// AffectedComponent is a processor or a service that a change reaches.
type AffectedComponent struct {
	ProcessGroupID    string   `json:"processGroupId,omitempty"`
	ID                string   `json:"id"`
	ReferenceType     string   `json:"referenceType"`
	Name              string   `json:"name"`
	State             string   `json:"state"`
	ActiveThreadCount *int     `json:"activeThreadCount,omitempty"`
	ValidationErrors  []string `json:"validationErrors,omitempty"`
}

// ProcessGroupName names a group, by its id if the caller cannot read it.
type ProcessGroupName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// ComponentStateEntity wraps a component's state.
type ComponentStateEntity struct {
	ComponentState *ComponentState `json:"componentState,omitempty"`
}

// ComponentState is what a processor or a service remembers.
type ComponentState struct {
	ComponentID           string    `json:"componentId"`
	StateDescription      string    `json:"stateDescription,omitempty"`
	ClusterState          *StateMap `json:"clusterState,omitempty"`
	LocalState            *StateMap `json:"localState,omitempty"`
	DropStateKeySupported bool      `json:"dropStateKeySupported"`
}

// StateMap is the first entries of one scope, in order of key.
type StateMap struct {
	Scope           string       `json:"scope"`
	TotalEntryCount int          `json:"totalEntryCount"`
	State           []StateEntry `json:"state"`
}

// StateEntry is one entry of a component's state.
type StateEntry struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// StateKey names the entry of a component's state to remove.
type StateKey struct {
	Key *string `json:"key"`
}

// ConfigurationAnalysisEntity wraps an analysis.
type ConfigurationAnalysisEntity struct {
	ConfigurationAnalysis *ConfigurationAnalysis `json:"configurationAnalysis,omitempty"`
}

// ConfigurationAnalysis says which attributes a draft configuration needs in order to be verified.
type ConfigurationAnalysis struct {
	ComponentID string             `json:"componentId"`
	Properties  map[string]*string `json:"properties"`
	// ReferencedAttributes has null for every value.
	ReferencedAttributes map[string]*string `json:"referencedAttributes"`
	SupportsVerification bool               `json:"supportsVerification"`
}

// VerifyConfigRequestEntity wraps a verification.
type VerifyConfigRequestEntity struct {
	Request *VerifyConfigRequest `json:"request,omitempty"`
}

// VerifyConfigRequest tries out a draft configuration, which is never stored.
type VerifyConfigRequest struct {
	RequestID        string `json:"requestId,omitempty"`
	URI              string `json:"uri,omitempty"`
	LastUpdated      string `json:"lastUpdated,omitempty"`
	Complete         bool   `json:"complete"`
	FailureReason    string `json:"failureReason,omitempty"`
	PercentCompleted int    `json:"percentCompleted"`
	State            string `json:"state,omitempty"`
	ComponentID      string `json:"componentId"`
	// Properties are laid over the stored ones.
	Properties map[string]*string `json:"properties"`
	// Attributes stand in for a FlowFile's. Replies leave them out.
	Attributes map[string]*string         `json:"attributes,omitempty"`
	Results    []ConfigVerificationResult `json:"results,omitempty"`
}

// ConfigVerificationResult is one step of a verification.
type ConfigVerificationResult struct {
	// Outcome is SUCCESSFUL, FAILED or SKIPPED.
	Outcome              string `json:"outcome"`
	VerificationStepName string `json:"verificationStepName"`
	Explanation          string `json:"explanation"`
}
