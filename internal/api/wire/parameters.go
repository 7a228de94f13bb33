package wire

// ParameterContextEntity is the envelope of a parameter context.
type ParameterContextEntity struct {
	Entity
	Component *ParameterContext `json:"component,omitempty"`
}

// ParameterContextsEntity lists the parameter contexts.
type ParameterContextsEntity struct {
	ParameterContexts []*ParameterContextEntity `json:"parameterContexts"`
	CurrentTime       string                    `json:"currentTime"`
}

// ParameterContext is a named set of parameters. A request changes only the parameters that it lists.
type ParameterContext struct {
	ID                             string                                `json:"id,omitempty"`
	Name                           *string                               `json:"name,omitempty"`
	Description                    *string                               `json:"description,omitempty"`
	Parameters                     []ParameterEntity                     `json:"parameters,omitzero"`
	BoundProcessGroups             []*ProcessGroupEntity                 `json:"boundProcessGroups,omitzero"`
	InheritedParameterContexts     []ParameterContextReferenceEntity     `json:"inheritedParameterContexts,omitzero"`
	ParameterProviderConfiguration *ParameterProviderConfigurationEntity `json:"parameterProviderConfiguration,omitempty"`
}

// ParameterProviderConfigurationEntity is the envelope of a context's provider.
type ParameterProviderConfigurationEntity struct {
	ID          string                          `json:"id,omitempty"`
	Permissions *Permissions                    `json:"permissions,omitempty"`
	Component   *ParameterProviderConfiguration `json:"component,omitempty"`
}

// ParameterProviderConfiguration says what fills a context.
type ParameterProviderConfiguration struct {
	ParameterProviderID string `json:"parameterProviderId,omitempty"`
	ParameterGroupName  string `json:"parameterGroupName,omitempty"`
	Synchronized        bool   `json:"synchronized"`
}

// ParameterEntity is the envelope of a parameter.
type ParameterEntity struct {
	CanWrite  bool       `json:"canWrite"`
	Parameter *Parameter `json:"parameter,omitempty"`
}

// Parameter is a named value. In a request, one with nothing but a name is removed.
type Parameter struct {
	Name        string  `json:"name"`
	Description *string `json:"description,omitempty"`
	Sensitive   *bool   `json:"sensitive,omitempty"`
	// Value is masked if it is sensitive. In a request, none or the mask leaves it as it is.
	Value *string `json:"value,omitempty"`
	// ValueRemoved, in a request, unsets the value.
	ValueRemoved          bool                             `json:"valueRemoved,omitempty"`
	Provided              bool                             `json:"provided"`
	ReferencedAssets      []AssetReference                 `json:"referencedAssets,omitzero"`
	ReferencingComponents []AffectedComponentEntity        `json:"referencingComponents,omitzero"`
	ParameterContext      *ParameterContextReferenceEntity `json:"parameterContext,omitempty"`
	// Inherited parameters are ignored in a request.
	Inherited bool `json:"inherited"`
}

// ParameterRequest is what the polled requests about a context share.
type ParameterRequest struct {
	RequestID        string `json:"requestId,omitempty"`
	URI              string `json:"uri,omitempty"`
	LastUpdated      string `json:"lastUpdated,omitempty"`
	Complete         bool   `json:"complete"`
	FailureReason    string `json:"failureReason,omitempty"`
	PercentCompleted int    `json:"percentCompleted"`
	State            string `json:"state,omitempty"`
	// ParameterContext is the result of an update, or what a validation is to try.
	ParameterContext *ParameterContext `json:"parameterContext,omitempty"`
}

// ParameterContextUpdateRequestEntity is the envelope of an update. It has the revision once that is complete.
type ParameterContextUpdateRequestEntity struct {
	ParameterContextRevision *Revision                     `json:"parameterContextRevision,omitempty"`
	Request                  ParameterContextUpdateRequest `json:"request"`
}

// ParameterContextUpdateRequest is a change to a context that restarts what it affects.
type ParameterContextUpdateRequest struct {
	ParameterRequest
	UpdateSteps           []ParameterContextUpdateStep `json:"updateSteps"`
	ReferencingComponents []AffectedComponentEntity    `json:"referencingComponents"`
}

// ParameterContextUpdateStep is one step of an update.
type ParameterContextUpdateStep struct {
	Description   string `json:"description"`
	Complete      bool   `json:"complete"`
	FailureReason string `json:"failureReason,omitempty"`
}

// ParameterContextValidationRequestEntity is the envelope of a validation.
type ParameterContextValidationRequestEntity struct {
	Request ParameterContextValidationRequest `json:"request"`
}

// ParameterContextValidationRequest asks what a change to a context would make valid or invalid.
type ParameterContextValidationRequest struct {
	ParameterRequest
	ComponentValidationResults *ComponentValidationResultsEntity `json:"componentValidationResults,omitempty"`
}

// ComponentValidationResultsEntity lists the results of a validation.
type ComponentValidationResultsEntity struct {
	ValidationResults []ComponentValidationResultEntity `json:"validationResults"`
}

// ComponentValidationResultEntity is the envelope of one result.
type ComponentValidationResultEntity struct {
	Entity
	Component *ComponentValidationResult `json:"component,omitempty"`
}

// ComponentValidationResult is a component's validity now, and after a change.
type ComponentValidationResult struct {
	AffectedComponent
	CurrentlyValid            bool     `json:"currentlyValid"`
	ResultsValid              bool     `json:"resultsValid"`
	ResultantValidationErrors []string `json:"resultantValidationErrors"`
}

// AssetReference names an asset. A request needs only the id.
type AssetReference struct {
	ID             string `json:"id"`
	Name           string `json:"name,omitempty"`
	MissingContent bool   `json:"missingContent"`
}

// Asset is a file that was uploaded to a parameter context.
type Asset struct {
	AssetReference
	// Digest is the SHA-256 of the content, in hexadecimal.
	Digest string `json:"digest,omitempty"`
}

// AssetEntity is the envelope of an asset.
type AssetEntity struct {
	Asset Asset `json:"asset"`
}

// AssetsEntity lists a context's assets.
type AssetsEntity struct {
	Assets []AssetEntity `json:"assets"`
}
